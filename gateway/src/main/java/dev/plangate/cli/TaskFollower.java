package dev.plangate.cli;

import dev.plangate.console.ConsoleClient;
import dev.plangate.console.ConsoleException;
import dev.plangate.document.SafeText;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Prints a task's progress until it has ended, and then its report. What the task waits for is asked at the keyboard. */
final class TaskFollower {
    private static final long POLL_MILLIS = 250;

    private final ConsoleClient console;
    private final Invocation invocation;
    private final Watcher.@Nullable Keyboard keyboard;
    private final JsonNode first;
    private final String id;
    private final Set<String> shown = new HashSet<>();
    private int lastEvent;
    private boolean lost;

    /** Set while a question waits for its line, which nothing can interrupt. */
    private volatile boolean asking;

    TaskFollower(ConsoleClient console, Invocation invocation, Watcher.@Nullable Keyboard keyboard, JsonNode task) {
        this.console = console;
        this.invocation = invocation;
        this.keyboard = keyboard;
        this.first = task;
        this.id = task.path("id").asString();
    }

    static String line(JsonNode task) {
        return task.path("id").asString() + "  " + task.path("status").asString() + "  "
                + task.path("agent").asString() + "  "
                + SafeText.quote(task.path("goal").asString());
    }

    /** Tells whether the task was done. With {@code --json}, progress goes to standard error. */
    boolean follow() {
        progress(line(first));
        JsonNode task = first;
        for (printEvents(task); !task.path("ended").asBoolean(false); printEvents(task)) {
            task = next(task);
        }
        if (invocation.wantsJson()) {
            invocation.printJson(task);
        } else {
            printEnd(task);
        }
        return task.path("status").asString().equals("done");
    }

    /** On Ctrl-C, from the signal's thread. */
    void cancel() {
        try {
            console.cancelTask(id);
            if (!asking) {
                return;
            }
            invocation.err().println(System.lineSeparator() + "The task is cancelled.");
        } catch (ConsoleException e) {
            invocation.warn("the task was not cancelled: " + e.getMessage());
        }
        invocation.err().flush();
        System.exit(ExitCode.REFUSED);
    }

    /** An outage is sat out, since the task may go on at another replica. */
    private JsonNode next(JsonNode task) {
        try {
            Thread.sleep(POLL_MILLIS);
            showWhatWaits(task);
            JsonNode now = console.task(id);
            lost = false;
            return now;
        } catch (ConsoleException e) {
            if (!e.isTemporary()) {
                throw e;
            }
            if (!lost) {
                invocation.err().println("Lost the gateway; still trying. " + SafeText.visible(e.getMessage()));
            }
            lost = true;
            return task;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    private void showWhatWaits(JsonNode task) {
        String approval = task.path("approval").stringValue(null);
        if (approval == null || shown.contains(approval)) {
            return;
        }
        boolean mine = console.approvalIds().contains(approval);
        if (mine && keyboard != null) {
            asking = true;
            try {
                new Watcher(console, invocation, keyboard).show(approval);
            } finally {
                asking = false;
            }
        } else {
            if (approval.equals(task.path("plan").stringValue(null))) {
                printCard(approval);
            }
            progress((mine ? "Answer" : "An approver can answer")
                    + " in the console, or with `plangate approvals answer " + approval + " ANSWER`.");
        }
        shown.add(approval);
    }

    /** A person may be allowed to start a task and not to see its card. */
    private void printCard(String plan) {
        try {
            PlanText.card(console.plan(plan)).forEach(this::progress);
        } catch (ConsoleException e) {
            progress("The card cannot be shown. " + e.getMessage());
        }
    }

    private void printEvents(JsonNode task) {
        for (JsonNode event : task.path("events")) {
            if (event.path("number").asInt() > lastEvent) {
                lastEvent = event.path("number").asInt();
                progress(event.path("text").asString());
            }
        }
    }

    private void printEnd(JsonNode task) {
        if (task.path("status").asString().equals("infeasible")) {
            printCard(task.path("plan").asString());
        }
        if (task.hasNonNull("report")) {
            progress("Granted against exercised:");
            task.at("/report/steps")
                    .forEach(step -> PlanReportCommand.lines(step).forEach(this::progress));
        }
        if (task.hasNonNull("answer")) {
            progress("In the executor's own words, which nothing checks:");
            task.path("answer").asString().lines().forEach(line -> progress("  | " + line));
        }
        progress(task.path("status").asString() + ", for " + task.path("tokens").asLong() + " tokens");
    }

    private void progress(String line) {
        (invocation.wantsJson() ? invocation.err() : invocation.out()).println(SafeText.visible(line));
    }
}
