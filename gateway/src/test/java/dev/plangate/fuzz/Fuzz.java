package dev.plangate.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plangate fuzz",
        description = "Fuzzes the parsers with Jazzer, then grows their inputs to look for more than linear time.")
public final class Fuzz implements Callable<Integer> {
    private static final int GROWTH_SHARE = 20;
    private static final int MOST_GROWTH_FINDINGS = 5;

    @Option(names = "--minutes", paramLabel = "N", description = "Jazzer's time for each target. Default: 10.")
    private double minutes = 10;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Parameters(paramLabel = "TARGET", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Target> targets = new ArrayList<>();

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Fuzz())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!(minutes > 0)) {
            System.err.println("plangate: --minutes must be above 0.");
            return 2;
        }
        JazzerEntry.silenceLog();
        Path home = Path.of(System.getProperty("plangate.root"), "target", "fuzz");
        Duration time = Duration.ofMillis((long) (minutes * 60_000));
        boolean clean = true;
        System.out.printf("%-12s%12s%8s%8s%10s%n", "target", "executions", "edges", "grown", "findings");
        for (Target target : targets.isEmpty() ? List.of(Target.values()) : targets) {
            clean &= fuzz(target, home.resolve(target.label()), time);
        }
        return clean ? 0 : 1;
    }

    private static boolean fuzz(Target target, Path folder, Duration time) throws IOException, InterruptedException {
        JazzerRun.Outcome outcome = new JazzerRun(target, folder).run(time);
        List<String> slow = new ArrayList<>();
        Growth growth = new Growth(target);
        int grown = 0;
        Instant end = Instant.now().plus(time.dividedBy(GROWTH_SHARE));
        for (; Instant.now().isBefore(end) && slow.size() < MOST_GROWTH_FINDINGS; grown++) {
            growth.next().ifPresent(slow::add);
        }
        int count = outcome.findings().size() + slow.size();
        System.out.printf("%-12s%12d%8d%8d%10d%n", target.label(), outcome.executions(), outcome.edges(), grown, count);
        outcome.findings().forEach(System.out::println);
        if (!outcome.findings().isEmpty()) {
            System.out.println("The stack traces are in " + folder.resolve("jazzer.log"));
        }
        slow.forEach(System.out::println);
        return count == 0;
    }
}
