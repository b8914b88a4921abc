package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.it.Gateway;
import dev.plangate.it.InProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Each file of a stopped gateway's store is damaged in each way. The gateway must refuse to start, or {@code audit
 * verify} must fail, or every promise must hold. Damage that was noticed is undone, so one history runs through all.
 */
final class DamagedStore implements Scenario {
    private static final int SECTOR = 512;
    private static final int MOST_KILLS_FOR_A_JOURNAL = 2;

    /** To remove one of these is how an admin starts afresh. */
    private static final List<String> NEVER_REMOVED = List.of("plangate.db", "signing.pem");

    private enum Damage {
        TRUNCATED,
        OVERWRITTEN,
        REMOVED
    }

    @Override
    public void run(Trial trial) throws IOException {
        Site site = trial.site();
        Gateway gateway = site.gateway().withJvmOptions(Outages.FULL_SPEED).start();
        Map<String, Integer> tally = new TreeMap<>();
        for (int round = 0; round < trial.size(3, 1); round++) {
            boolean byKill = round != 1;
            workAndEnd(trial, site, gateway, byKill);
            for (Path file : contents(gateway).keySet()) {
                for (Damage damage : trial.size(List.of(Damage.values()), List.of(Damage.TRUNCATED))) {
                    if (damage == Damage.REMOVED
                            && NEVER_REMOVED.contains(file.getFileName().toString())) {
                        continue;
                    }
                    workAndEnd(trial, site, gateway, byKill);
                    String when =
                            file.endsWith("plangate.db-calls") ? killUntilTheJournalIsNeeded(trial, site, gateway) : "";
                    Map<Path, byte[]> sound = contents(gateway);
                    if (writtenBytes(file) > 0) {
                        String done = file.getFileName() + " " + apply(damage, file, trial.random()) + when;
                        String result = meet(site, gateway, sound, done);
                        trial.say("after %s, %s: %s".formatted(byKill ? "a kill" : "a stop", done, result));
                        tally.merge(result, 1, Integer::sum);
                    } else {
                        trial.say(file.getFileName() + " was empty, so it was not " + damage);
                    }
                }
            }
            if (!gateway.isListening()) {
                gateway.start();
            }
        }
        trial.say(tally.toString());
    }

    private static void workAndEnd(Trial trial, Site site, Gateway gateway, boolean byKill) {
        if (!gateway.isListening()) {
            return;
        }
        try (Traffic traffic = site.traffic(16, Duration.ZERO)) {
            traffic.keepToTheJournal(true);
            traffic.awaitMore(Calls.RAN, 100);
            trial.pauseUpTo(Duration.ofMillis(200));
            if (byKill) {
                gateway.handle().destroyForcibly();
                gateway.kill();
            } else {
                gateway.stop().succeeded();
            }
        }
    }

    /** A slow machine may never make the gateway busy enough to use its journal, and the report then says so. */
    private static String killUntilTheJournalIsNeeded(Trial trial, Site site, Gateway gateway) throws IOException {
        for (int tries = 0; !Outages.needsItsJournal(trial, gateway); tries++) {
            if (tries == MOST_KILLS_FOR_A_JOURNAL) {
                return ", when the database had it all";
            }
            workAndEnd(trial, site, gateway.start(), true);
        }
        return ", when it alone had the newest calls";
    }

    /** Without the zeros at its end, and zero if there is no file. */
    private static int writtenBytes(Path file) throws IOException {
        byte[] bytes = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
        int length = bytes.length;
        while (length > 0 && bytes[length - 1] == 0) {
            length--;
        }
        return length;
    }

    private static String apply(Damage damage, Path file, Random random) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int at = random.nextInt(writtenBytes(file));
        switch (damage) {
            case TRUNCATED -> Files.write(file, Arrays.copyOf(bytes, at));
            case OVERWRITTEN -> {
                for (int i = at - at % SECTOR; i < bytes.length && i / SECTOR == at / SECTOR; i++) {
                    bytes[i] = (byte) random.nextInt();
                }
                Files.write(file, bytes);
            }
            case REMOVED -> Files.delete(file);
        }
        return damage + (damage == Damage.REMOVED ? "" : " at " + at + " of " + bytes.length);
    }

    /** Leaves the gateway running only if the damage did no harm. */
    private static String meet(Site site, Gateway gateway, Map<Path, byte[]> sound, String done) throws IOException {
        Optional<String> refusal = Outages.tryStart(gateway);
        if (refusal.isPresent()) {
            assertThat(refusal.get()).as(done).contains(gateway.file("state").toString());
            putBack(gateway, sound);
            return "refused to start";
        }
        if (InProcess.plangate(gateway.file("plangate.yaml"), Map.of(), "audit", "verify")
                        .exit()
                != 0) {
            gateway.kill();
            putBack(gateway, sound);
            return "failed audit verify";
        }
        assertThat(site.brokenPromises()).as("broken promises, with %s", done).isEmpty();
        site.checkRecovered();
        return "unharmed";
    }

    private static Map<Path, byte[]> contents(Gateway gateway) throws IOException {
        Map<Path, byte[]> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(gateway.file("state"))) {
            for (Path file : files.toList()) {
                contents.put(file, Files.readAllBytes(file));
            }
        }
        return contents;
    }

    private static void putBack(Gateway gateway, Map<Path, byte[]> sound) throws IOException {
        for (Path file : contents(gateway).keySet()) {
            Files.delete(file);
        }
        for (Map.Entry<Path, byte[]> file : sound.entrySet()) {
            Files.write(file.getKey(), file.getValue());
        }
    }
}
