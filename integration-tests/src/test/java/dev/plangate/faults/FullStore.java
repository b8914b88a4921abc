package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.it.Gateway;
import dev.plangate.it.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The store's disk fills under load. That disk is a small tmpfs, which only a copy of the suite's process can see. */
final class FullStore implements Scenario {
    private static final String DISK_PROPERTY = "plangate.faults.disk";
    private static final int DISK_BYTES = 96 << 20;
    private static final int MOST_ROOM_LEFT = 256 << 10;

    @Override
    public void run(Trial trial) throws IOException, InterruptedException {
        String disk = System.getProperty(DISK_PROPERTY);
        if (disk == null) {
            runAgainWithOwnDisk(trial);
        } else {
            fillAgainAndAgain(trial, Path.of(disk));
        }
    }

    private static void runAgainWithOwnDisk(Trial trial) throws IOException, InterruptedException {
        Path disk = trial.stage().folder("disk");
        String mount = "mount -t tmpfs -o size=" + DISK_BYTES + " tmpfs \"$0\" && exec \"$@\"";
        List<String> command = new ArrayList<>(List.of("unshare", "-Urm", "sh", "-c", mount, disk.toString()));
        command.add(Program.JDK_TOOLS.resolve("java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-D" + DISK_PROPERTY + "=" + disk, "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(Faults.class.getName(), "full-store"));
        command.addAll(trial.options());
        Process copy = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (BufferedReader said = copy.inputReader(StandardCharsets.UTF_8)) {
            said.lines().filter(line -> !line.startsWith("full-store")).forEach(System.out::println);
        }
        assertThat(copy.waitFor()).as("the exit status in a mount namespace").isZero();
    }

    private static void fillAgainAndAgain(Trial trial, Path disk) throws IOException {
        FileStore space = Files.getFileStore(disk);
        assertThat(space.getTotalSpace()).as("the size of the disk to fill").isEqualTo(DISK_BYTES);
        Path ballast = disk.resolve("ballast");
        Site site = trial.site().set("store", "{dir: '" + disk.resolve("state") + "'}");
        Gateway gateway = site.gateway().withJvmOptions(Outages.FULL_SPEED).start();
        gateway.expectError("store cannot write");
        Traffic traffic = site.traffic(8, Duration.ZERO);
        int rounds = trial.size(12, 3);
        for (int round = 0; round < rounds; round++) {
            traffic.awaitMore(Calls.RAN, 50);
            fill(ballast, space.getUsableSpace() - trial.random().nextInt(MOST_ROOM_LEFT));
            Outages.awaitRefusing(site, gateway);
            trial.pauseUpTo(Duration.ofSeconds(1));
            assertThat(site.log()).as("the log, read from the full disk").isNotEmpty();
            if (round % 3 > 0) {
                restartWhileFull(gateway, round % 3 == 1);
            }
            Files.delete(ballast);
            if (!gateway.isListening()) {
                gateway.start();
            }
            site.checkRecovered();
        }
        trial.say("filled %d times".formatted(rounds));
    }

    private static void fill(Path ballast, long bytes) throws IOException {
        try {
            Files.write(ballast, new byte[Math.toIntExact(bytes)]);
        } catch (IOException gatewayTookTheRest) {
            assertThat(ballast).isNotEmptyFile();
        }
    }

    private static void restartWhileFull(Gateway gateway, boolean byKill) {
        if (byKill) {
            gateway.kill();
        } else {
            gateway.stop().succeeded();
        }
        Optional<String> refusal = Outages.tryStart(gateway);
        refusal.ifPresent(cause -> assertThat(cause).contains("the disk is full"));
    }
}
