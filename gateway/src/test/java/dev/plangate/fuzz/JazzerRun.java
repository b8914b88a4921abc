package dev.plangate.fuzz;

import dev.plangate.document.Sha256;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Jazzer on one target, in a process of its own. The corpus in its folder carries over from run to run. */
final class JazzerRun {
    private static final int MOST_FINDINGS = 20;
    private static final Pattern EXECUTIONS = Pattern.compile("(?m)^(?:#|stat::number_of_executed_units: )(\\d+)");
    private static final Pattern EDGES = Pattern.compile(" cov: (\\d+)");
    /** These look for injection into the JDK's patterns and reflection, which only the oracles use on an input. */
    private static final String HOOKS_OFF = Stream.of("RegexInjection", "RegexRoadblocks", "ReflectiveCall")
            .map(hook -> "com.code_intelligence.jazzer.sanitizers." + hook)
            .collect(Collectors.joining(":"));

    record Outcome(long executions, long edges, List<String> findings) {}

    private final Target target;
    private final Primer primer;
    private final Path folder;

    JazzerRun(Target target, Path folder) {
        this.target = target;
        this.primer = Primer.of(target);
        this.folder = folder;
    }

    Outcome run(Duration time) throws IOException, InterruptedException {
        prepare();
        Path log = folder.resolve("jazzer.log");
        Process jazzer = new ProcessBuilder(command(time))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(jazzer::destroy));
        int status = jazzer.waitFor();
        List<String> findings = new ArrayList<>();
        for (Path file : findingFiles()) {
            findings.add("found " + Primer.escape(Files.readAllBytes(file)));
        }
        if (status != 0 && findings.isEmpty()) {
            findings.add("Jazzer ended with status " + status);
        }
        String said = Files.readString(log, StandardCharsets.ISO_8859_1);
        return new Outcome(highest(EXECUTIONS, said), highest(EDGES, said), findings);
    }

    private void prepare() throws IOException {
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        for (byte[] input : primer.inputs()) {
            Files.write(corpus.resolve(Sha256.hex(input)), input);
        }
        // The last run's findings are tried again, and come back unless they were fixed.
        for (Path file : findingFiles()) {
            Files.write(corpus.resolve(file.getFileName()), Files.readAllBytes(file));
            Files.delete(file);
        }
        Files.write(
                folder.resolve("dictionary"),
                Stream.concat(primer.words().stream(), Stream.of(Input.SEPARATOR.getBytes(StandardCharsets.UTF_8)))
                        .map(word -> '"' + HexFormat.of().withPrefix("\\x").formatHex(word) + '"')
                        .toList());
    }

    private List<Path> findingFiles() throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(folder.resolve("findings")))) {
            return files.sorted().toList();
        }
    }

    private List<String> command(Duration time) {
        String covered = String.join(":", primer.covered());
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + JazzerEntry.class.getName(),
                "--target_args=" + target.label(),
                "--keep_going=" + MOST_FINDINGS,
                "--instrumentation_includes=" + covered,
                "--custom_hook_includes=" + covered,
                "--disabled_hooks=" + HOOKS_OFF,
                "-artifact_prefix=findings/",
                "-dict=dictionary",
                "-max_len=" + Target.LONGEST_INPUT,
                "-max_total_time=" + Math.max(1, time.toSeconds()),
                "-timeout=60",
                "-report_slow_units=60",
                "-print_final_stats=1",
                "corpus");
    }

    private static long highest(Pattern figure, String log) {
        return figure.matcher(log)
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .max()
                .orElse(0);
    }
}
