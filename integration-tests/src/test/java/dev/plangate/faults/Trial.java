package dev.plangate.faults;

import dev.plangate.it.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** One run of one scenario: its seed, its size, and all that it starts. */
final class Trial implements AutoCloseable {
    private final Stage stage = new Stage();
    private final List<Site> sites = new ArrayList<>();
    private final Random random;
    private final long seed;
    private final boolean quick;

    Trial(long seed, boolean quick) {
        this.random = new Random(seed);
        this.seed = seed;
        this.quick = quick;
        stage.begin();
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    Stage stage() {
        return stage;
    }

    /** For the scenario's own thread, so that a seed gives the same choices again. */
    Random random() {
        return random;
    }

    <T> T size(T full, T ifQuick) {
        return quick ? ifQuick : full;
    }

    /** The options that give another process the same trial. */
    List<String> options() {
        return quick ? List.of("--seed=" + seed, "--quick") : List.of("--seed=" + seed);
    }

    void pauseUpTo(Duration longest) {
        pause(Duration.ofMillis(random.nextLong(longest.toMillis() + 1)));
    }

    Site site() {
        Site site = new Site(this);
        sites.add(site);
        return site;
    }

    /** A line of the report. */
    void say(String line) {
        System.out.println("  " + line);
    }

    void run(Scenario scenario) throws Exception {
        try {
            scenario.run(this);
            sites.forEach(Site::finish);
        } catch (Exception | AssertionError failure) {
            sites.forEach(site -> say(site.describe()));
            throw failure;
        }
    }

    @Override
    public void close() {
        stage.end();
    }
}
