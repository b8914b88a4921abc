package dev.plangate.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The fault suite's command line, and its list of scenarios. */
@Command(
        name = "plangate faults",
        description = "Break the gateway's surroundings under load, and check that its promises hold.",
        footer = "%nExit status: 0 all held; 1 a scenario failed; 2 bad usage.")
public final class Faults implements Callable<Integer> {
    private static final Map<String, Scenario> SCENARIOS = scenarios();

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the calls and the faults (default: 1).")
    long seed = 1;

    @Option(names = "--quick", description = "Run a small part of each scenario.")
    boolean quick;

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "The scenarios to run (default: all): ${COMPLETION-CANDIDATES}.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private static Map<String, Scenario> scenarios() {
        Map<String, Scenario> all = new LinkedHashMap<>();
        all.put("kills", new Kills());
        all.put("full-store", new FullStore());
        all.put("locked-store", new LockedStore());
        all.put("damaged-store", new DamagedStore());
        all.put("postgres", new PostgresOutages());
        all.put("soak", new Soak());
        all.put("servers", new BrokenServers());
        all.put("opa", new BrokenOpa());
        all.put("hosts", new FickleHosts());
        all.put("races", new Races());
        all.put("clock", new ClockJumps());
        all.put("overload", new Overload());
        all.put("limits", new LimitEdges());
        return all;
    }

    public static void main(String[] args) {
        // Without it, each answer of the witness server waits for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
        System.exit(new CommandLine(new Faults()).execute(args));
    }

    @Override
    public Integer call() {
        for (String name : names) {
            if (!SCENARIOS.containsKey(name)) {
                System.err.println("plangate: there is no scenario " + name + ". Choose from " + SCENARIOS.keySet());
                return 2;
            }
        }
        boolean allHeld = true;
        for (String name : names.isEmpty() ? SCENARIOS.keySet() : names) {
            allHeld &= holds(name);
        }
        return allHeld ? 0 : 1;
    }

    private boolean holds(String name) {
        System.out.println(name);
        long began = System.nanoTime();
        boolean held = true;
        try (Trial trial = new Trial(seed, quick)) {
            trial.run(SCENARIOS.get(name));
        } catch (Exception | AssertionError failure) {
            failure.printStackTrace(System.out);
            held = false;
        }
        long seconds = Duration.ofNanos(System.nanoTime() - began).toSeconds();
        System.out.printf("%s %s (seed %d, %d s)%n", name, held ? "held" : "FAILED", seed, seconds);
        return held;
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return SCENARIOS.keySet().iterator();
        }
    }
}
