package dev.plangate.task;

import dev.plangate.approval.PlanView;
import dev.plangate.card.CardStep;
import dev.plangate.decision.Decision;
import dev.plangate.document.SafeText;
import dev.plangate.gate.TaskHost;
import dev.plangate.model.Executor;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the executor's calls to the gate, turn by turn, for as long as its plan lasts. It blocks. */
final class Execution {
    private static final Duration BETWEEN_REPEATS = Duration.ofSeconds(1);

    private final Executor executor;
    private final TaskHost host;
    private final String token;
    private final Supplier<PlanView> plan;
    private final Progress progress;

    /** {@code plan} gives it as it stands, and throws an {@link Ending} once it is not in force. */
    Execution(Executor executor, TaskHost host, String token, Supplier<PlanView> plan, Progress progress) {
        this.executor = executor;
        this.host = host;
        this.token = token;
        this.plan = plan;
        this.progress = progress;
    }

    Ending run(int mostTurns) {
        List<String> results = List.of();
        for (int turns = 0; turns < mostTurns; turns++) {
            Executor.Turn turn = executor.next(results);
            if (turn.calls().isEmpty()) {
                return verdict(plan.get(), turn.words());
            }
            results = turn.calls().stream().map(this::call).toList();
            PlanView now = plan.get();
            if (isUsedUp(now)) {
                return verdict(now, null);
            }
        }
        return new Ending(
                TaskStatus.FAILED, "The executor was stopped after " + mostTurns + " turns (models.tasks.turns).");
    }

    /** A call that waits for a person is made again, as any host must; that takes no model. */
    private String call(Executor.ToolCall call) {
        CallResult result = CallResult.of(Waits.await(host.call(token, call.name(), call.arguments())));
        while (result.is(Decision.PENDING)) {
            Waits.pause(BETWEEN_REPEATS);
            result = CallResult.of(Waits.await(host.call(token, call.name(), call.arguments())));
        }
        progress.note(result.describe(call.name()), task -> task.in(TaskStatus.RUNNING, null));
        return result.text();
    }

    /** A plan that reads is left to its executor to close, since what was read may be the point of the task. */
    private static boolean isUsedUp(PlanView plan) {
        return plan.signedSteps().stream()
                .allMatch(step -> changes(plan, step) && step.limit() != null && plan.uses(step) >= step.limit());
    }

    /** By what the gate counted, and not by what the executor says. */
    private static Ending verdict(PlanView plan, @Nullable String words) {
        Predicate<CardStep> succeeded = step -> plan.progress().step(step.id()).finished();
        String open = plan.signedSteps().stream()
                .filter(step -> changes(plan, step) && !succeeded.test(step))
                .map(step -> SafeText.quote(step.id()))
                .collect(Collectors.joining(", "));
        if (!open.isEmpty()) {
            return new Ending(
                    TaskStatus.INCOMPLETE,
                    "The executor has stopped, and these steps did not succeed: " + open + ".",
                    words);
        }
        return plan.signedSteps().stream().anyMatch(succeeded)
                ? new Ending(TaskStatus.DONE, "The task is done.", words)
                : new Ending(TaskStatus.INCOMPLETE, "The executor has stopped, and no step succeeded.", words);
    }

    private static boolean changes(PlanView plan, CardStep step) {
        return plan.card().will().stream()
                .anyMatch(permission -> permission.step() == step.number()
                        && permission.consequence().isMutating());
    }
}
