package mutation;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mutation.TestMethod.Outcome;
import org.pitest.coverage.TestInfo;
import org.pitest.mutationtest.engine.MutationDetails;

/** Turns each mutant on in turn, and runs the tests that reach it until one fails. */
final class Trials {
    private final Map<String, Map<String, TestMethod>> testsByClass = new HashMap<>();
    private final Map<String, String> settled = new HashMap<>();
    private TestMethod lastKiller;

    /** @param earlier lines of an earlier report, on unchanged sources; the mutants that died then are not tried again */
    Trials(List<String> earlier) {
        for (String line : earlier) {
            String[] fateAndName = line.split(" ", 2);
            // Mutants on one line may share a name.
            settled.merge(fateAndName[1], fateAndName[0], (one, other) -> one.equals(other) ? one : "unsure");
        }
        settled.values().retainAll(List.of("killed", "timeout"));
    }

    boolean willTry(MutationDetails mutant) {
        return !mutant.getTestsInOrder().isEmpty() && !settled.containsKey(nameOf(mutant));
    }

    /** Writes a line for each mutant: its fate, its place, and what was changed. */
    void run(List<MutationDetails> mutants, Path report) throws IOException {
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(report), true)) {
            for (int number = 0; number < mutants.size(); number++) {
                MutationDetails mutant = mutants.get(number);
                String name = nameOf(mutant);
                out.println((willTry(mutant) ? fate(number, mutant) : settled.getOrDefault(name, "uncovered")) + " "
                        + name);
            }
        }
    }

    private static String nameOf(MutationDetails mutant) {
        return mutant.getFilename() + ":" + mutant.getLineNumber() + " " + mutant.getDescription();
    }

    private String fate(int number, MutationDetails mutant) {
        List<TestMethod> tests = new ArrayList<>(
                mutant.getTestsInOrder().stream().map(this::find).toList());
        tests.sort(Comparator.comparing((TestMethod test) -> test != lastKiller).thenComparing(TestMethod::usualNanos));
        String fate = "survived";
        for (TestMethod test : tests) {
            Switch.mutant = number;
            Outcome outcome = test.run();
            Switch.mutant = Switch.NONE;
            if (outcome == Outcome.PASSED) {
                continue;
            }
            // A test that fails without the mutant too is flaky, or was spoilt by what a mutant left in a cache.
            if (test.run() == Outcome.PASSED || (outcome == Outcome.TIMED_OUT && test.run() == Outcome.PASSED)) {
                lastKiller = test;
                return outcome == Outcome.FAILED ? "killed" : "timeout";
            }
            System.err.println(test.getDescription().getQualifiedName() + " fails after mutant " + number);
            fate = "unsure";
        }
        return fate;
    }

    private TestMethod find(TestInfo test) {
        String className = TestInfo.toDefiningClassName().apply(test).asJavaName();
        return testsByClass.computeIfAbsent(className, Trials::testsOf).get(test.getName());
    }

    private static Map<String, TestMethod> testsOf(String className) {
        Map<String, TestMethod> tests = new HashMap<>();
        for (TestMethod test : TestMethod.allOf(className)) {
            if (test.run() != Outcome.PASSED) {
                throw new IllegalStateException(test.getDescription() + " fails with no mutant on");
            }
            tests.put(test.getDescription().getQualifiedName(), test);
        }
        return tests;
    }
}
