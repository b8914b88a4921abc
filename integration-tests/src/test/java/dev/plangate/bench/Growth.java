package dev.plangate.bench;

import static dev.plangate.bench.Markdown.format;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.document.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a call's CPU grows. Two gateways share one process and take turns, so that the JIT warms up once and the machine's
 * moods fall on both alike. One has ten times as much of everything as the other.
 */
final class Growth {
    static final double MOST_TIMES = 1.5;

    private static final int LEDGERS = 8;
    private static final int MEGABYTE = 1_000_000;
    /** Each gateway compiles the policy into a class of its own, which the JIT must see this often. */
    private static final int CALLS_TO_WARM_A_POLICY = 15_000;

    private static final Duration LEAD_IN = Duration.ofMillis(100);
    private static final Duration TURN = Duration.ofMillis(300);
    /** Both lists end just under the default limits. */
    private static final List<Integer> ARGUMENT_BYTES = List.of(8_000, 80_000, 800_000, 8_000_000);

    private static final List<Integer> RESULT_BYTES = List.of(32_000, 320_000, 3_200_000, 32_000_000);

    private record Side(Estate estate, Target files, Target kit, Target refusing) {
        long allowed() {
            return (long) files.callsMade() + kit.callsMade();
        }

        /** A refused call has no outcome. */
        long records() {
            return 2 * allowed() + refusing.callsMade();
        }
    }

    private record Case(
            String title,
            ToIntFunction<Estate> size,
            Function<Side, Target> target,
            Function<Estate, List<Caller>> callers,
            Shape shape) {
        static Case ofGrants(String title, String agent, Shape shape) {
            return new Case(
                    title,
                    Estate::count,
                    shape.refused() ? Side::refusing : Side::files,
                    of -> of.callers(agent, Rounds.CONNECTIONS),
                    shape);
        }
    }

    private static final List<Case> CASES = List.of(
            new Case("Agents, all calling", Estate::count, Side::files, Estate::everyAgent, Shape.USUAL),
            new Case("Tools, all called", Estate::count, Side::kit, Estate::oneForEachTool, Shape.USUAL),
            Case.ofGrants("Grants for the caller, by folder", Estate.BY_FOLDER, Shape.USUAL),
            Case.ofGrants("Grants for the caller, by `arguments`", Estate.BY_ARGUMENTS, Shape.USUAL),
            Case.ofGrants("Grants for the caller, by `glob`", Estate.BY_GLOB, Shape.USUAL),
            Case.ofGrants("Grants by folder, all refusing", Estate.BY_FOLDER, Shape.REFUSED),
            Case.ofGrants("Grants by `arguments`, all refusing", Estate.BY_ARGUMENTS, Shape.REFUSED),
            new Case(
                    "Steps on one tool, in a token sent with each call",
                    Estate::steps,
                    Side::files,
                    of -> of.underALongPlan(Rounds.CONNECTIONS),
                    Shape.USUAL));

    private final Upstream upstream;
    private final Load load;
    private final Schedule schedule;
    private final Child process;
    private final Side small;
    private final Side large;
    private final ObjectNode figures = Json.object();
    private final List<Goal> goals = new ArrayList<>();
    private final List<List<String>> byCount = new ArrayList<>();
    private final List<List<String>> bySize = new ArrayList<>();

    Growth(Workspace workspace, Machine machine, Path jar, Upstream upstream, Load load, Schedule schedule)
            throws IOException, InterruptedException {
        this.upstream = upstream;
        this.load = load;
        this.schedule = schedule;
        List<Estate> estates = List.of(new Estate(1), new Estate(10));
        List<String> command = Gateway.java(workspace, Gateway.javaOptions("-Xmx1g"));
        command.addAll(List.of(
                "-cp",
                jar.toAbsolutePath() + File.pathSeparator + System.getProperty("java.class.path"),
                Twins.class.getName()));
        for (Estate estate : estates) {
            command.add(estate.write(workspace, upstream.url()).toString());
        }
        process = workspace.start("the two gateways", machine.onProxyCore(command));
        small = side(estates.get(0));
        large = side(estates.get(1));
    }

    Outcome measure() throws IOException, InterruptedException {
        warmUp();
        byCount.add(List.of("Ten times the", "From", "To", "CPU per call, µs", "Times"));
        compareLogs();
        for (Case each : CASES) {
            compare(
                    each.title,
                    each.size.applyAsInt(small.estate),
                    each.size.applyAsInt(large.estate),
                    connect(each, small),
                    connect(each, large));
        }
        compare(
                "MB of results in each run's ledger",
                small.estate.ledgerMegabytes(),
                large.estate.ledgerMegabytes(),
                withLedgers(small),
                withLedgers(large));

        bySize.add(List.of("Payload", "KB", "CPU per call, ms", "For each byte, ns"));
        compareSizes("Arguments", ARGUMENT_BYTES, Shape::withArguments);
        compareSizes("Result", RESULT_BYTES, Shape::withResult);

        upstream.requireServed(small.allowed() + large.allowed());

        List<String> lines = new ArrayList<>(Markdown.table(byCount));
        lines.add("");
        lines.addAll(Markdown.table(bySize));
        return new Outcome(figures, lines, goals);
    }

    private Side side(Estate estate) throws IOException, InterruptedException {
        String address = process.process()
                .inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith("http"))
                .findFirst()
                .orElse(null);
        if (address == null) {
            throw process.failure("did not start");
        }
        URI kit = URI.create(address + "/mcp/kit");
        new Lister(kit, Estate.keyOf(Estate.USUAL)).awaitTools(estate.count());
        return new Side(
                estate,
                new Target(Target.PLANGATE, kit.resolve("files"), process),
                new Target(Target.PLANGATE, kit, process),
                new Target(Target.PLANGATE, kit.resolve("files"), process));
    }

    /** The large gateway takes it all, which is also what fills its audit log. */
    private void warmUp() throws InterruptedException {
        Bench.say("warming up for " + schedule.longestWarmUp().toSeconds() + " s");
        long end = System.nanoTime() + schedule.longestWarmUp().toNanos();
        List<Load.Hosts> all = new ArrayList<>();
        for (Case each : CASES) {
            all.add(connect(each, large));
        }
        for (int turn = 0; System.nanoTime() - end < 0; turn++) {
            all.get(turn % all.size()).callFor(TURN, Rounds.CONNECTIONS);
        }
    }

    /** It goes first, since every other case adds to both logs. */
    private void compareLogs() throws IOException, InterruptedException {
        Load.Hosts few = usual(small, Rounds.CONNECTIONS);
        Load.Hosts many = usual(large, Rounds.CONNECTIONS);
        boolean thorough = !schedule.longestWarmUp().isZero();
        do {
            few.callFor(LEAD_IN, Rounds.CONNECTIONS);
        } while (thorough && small.files.callsMade() < CALLS_TO_WARM_A_POLICY);
        do {
            many.callFor(LEAD_IN, Rounds.CONNECTIONS);
        } while (thorough && large.records() < 10 * small.records());
        compare("Audit records, at the start", small.records(), large.records(), few, many);
    }

    private Load.Hosts withLedgers(Side side) throws InterruptedException {
        Load.Hosts hosts =
                usual(side, LEDGERS).making(Shape.withResult(MEGABYTE).inOneRun());
        for (int i = 0; i < side.estate.ledgerMegabytes(); i++) {
            hosts.callFor(Duration.ZERO, LEDGERS);
        }
        return hosts.making(Shape.USUAL.inOneRun());
    }

    private void compare(String title, long from, long to, Load.Hosts few, Load.Hosts many)
            throws IOException, InterruptedException {
        few.callFromEverySession();
        many.callFromEverySession();
        double[] before = new double[schedule.rounds()];
        double[] after = new double[schedule.rounds()];
        for (int round = 0; round < schedule.rounds(); round++) {
            before[round] = cpuMicros(few);
            after[round] = cpuMicros(many);
        }
        Spread times = Spread.of(IntStream.range(0, before.length).mapToDouble(i -> after[i] / before[i]));
        double cheap = Spread.of(Arrays.stream(before)).median();
        double dear = Spread.of(Arrays.stream(after)).median();
        Bench.say(format("%s: %.2f times", title, times.median()));
        byCount.add(List.of(
                title, format("%,d", from), format("%,d", to), format("%,.0f to %,.0f", cheap, dear), times.text(2)));
        goals.add(new Goal(title + ", times the CPU", times.median(), MOST_TIMES));
        figures.withArrayProperty("counts")
                .addObject()
                .put("case", title)
                .put("from", from)
                .put("to", to)
                .put("cpu_us_from", Spread.rounded(cheap))
                .put("cpu_us_to", Spread.rounded(dear))
                .set("times", times.toJson());
    }

    /** The first pass is for the JIT. */
    private void compareSizes(String title, List<Integer> sizes, IntFunction<Shape> shape)
            throws IOException, InterruptedException {
        Bench.say(title + " of up to " + sizes.get(sizes.size() - 1) / MEGABYTE + " MB");
        int passes = 1 + Math.min(3, schedule.rounds());
        double[][] micros = new double[sizes.size()][passes];
        for (int pass = 0; pass < passes; pass++) {
            for (int i = 0; i < sizes.size(); i++) {
                micros[i][pass] = cpuMicros(usual(small, 1).making(shape.apply(sizes.get(i))));
            }
        }
        double smaller = Double.MAX_VALUE;
        for (int i = 0; i < sizes.size(); i++) {
            int bytes = sizes.get(i);
            double median = Spread.of(Arrays.stream(micros[i]).skip(1)).median();
            double perByte = 1000 * median / bytes;
            bySize.add(List.of(
                    i == 0 ? title : "",
                    format("%,d", bytes / 1000),
                    format("%,.2f", median / 1000),
                    format("%.1f", perByte)));
            if (i > 0) {
                goals.add(new Goal(
                        format("%s of %,d KB, times the CPU for each byte", title, bytes / 1000),
                        perByte / smaller,
                        MOST_TIMES));
            }
            smaller = perByte;
            figures.withArrayProperty("payloads")
                    .addObject()
                    .put("payload", title)
                    .put("bytes", bytes)
                    .put("cpu_us", Spread.rounded(median));
        }
    }

    /** Without the JIT's share, which falls on whoever has the turn. */
    private double cpuMicros(Load.Hosts hosts) throws IOException, InterruptedException {
        hosts.callFor(LEAD_IN, hosts.connections());
        Duration before = process.cpu().minus(process.compilerCpu());
        long calls = hosts.callFor(TURN, hosts.connections()).count();
        return process.cpu().minus(process.compilerCpu()).minus(before).toNanos() / 1e3 / calls;
    }

    private Load.Hosts usual(Side side, int connections) throws InterruptedException {
        return load.connect(side.files, connections, side.estate.callers(Estate.USUAL, connections));
    }

    private Load.Hosts connect(Case wanted, Side side) throws InterruptedException {
        return load.connect(wanted.target.apply(side), Rounds.CONNECTIONS, wanted.callers.apply(side.estate))
                .making(wanted.shape);
    }
}
