package dev.plangate.console;

import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.identity.Person;
import dev.plangate.io.Body;
import dev.plangate.io.Futures;
import dev.plangate.task.Task;
import dev.plangate.task.TaskException;
import dev.plangate.task.TaskView;
import dev.plangate.task.Tasks;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;

/** Tasks, for scripts and {@code plangate task}. {@link Tasks} decides who sees and does what. */
final class TaskApi extends Feature {
    /** Room for the longest goal, percent-encoded. */
    static final int LARGEST_BODY = 40 * 1024;

    private static final String TASKS = "/api/v1/tasks";

    private final Supplier<Tasks> tasks;

    TaskApi(Supplier<Tasks> tasks) {
        this.tasks = tasks;
    }

    @Override
    void mount(Mounts on) {
        on.api(Audience.EVERY_PERSON)
                .get(
                        TASKS,
                        (person, request, id) -> tasks.get()
                                .list(person)
                                .thenApply(all -> Response.json(() -> ApiJson.items(all, Task::headline))))
                .post(TASKS, (person, request, id) -> request.body().thenCompose(body -> start(person, body)))
                .get(TASKS + "/{id}", (person, request, id) -> json(tasks.get().show(person, id)))
                .post(
                        TASKS + "/{id}/cancel",
                        (person, request, id) -> json(tasks.get().cancel(person, id)));
    }

    static boolean takesAGoal(String path) {
        return path.equals(TASKS) || path.equals("/tasks");
    }

    static <T> CompletableFuture<T> explained(CompletableFuture<T> result) {
        return result.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                Futures.cause(failure) instanceof TaskException refusal ? problem(refusal) : failure));
    }

    private CompletableFuture<Response> start(Person person, Body body) {
        Field given;
        try {
            given = Field.root(Json.parse(body.text())).allowOnly("goal", "agent");
        } catch (JacksonException e) {
            throw Problem.badRequest("The body must be JSON, such as {\"goal\": \"...\", \"agent\": \"NAME\"}.");
        }
        return json(tasks.get()
                .start(
                        person,
                        given.get("agent").orNull(Field::text),
                        given.get("goal").text()));
    }

    private static CompletableFuture<Response> json(CompletableFuture<TaskView> view) {
        return explained(view).thenApply(task -> Response.json(task::toJson));
    }

    private static Problem problem(TaskException refusal) {
        HttpResponseStatus status = switch (refusal.kind()) {
            case BAD_REQUEST, NO_MODEL -> HttpResponseStatus.BAD_REQUEST;
            case FORBIDDEN, FROZEN -> HttpResponseStatus.FORBIDDEN;
            case NOT_FOUND -> HttpResponseStatus.NOT_FOUND;
            case LIMIT_EXCEEDED -> HttpResponseStatus.TOO_MANY_REQUESTS;
        };
        return new Problem(status, WireNames.of(refusal.kind()), Futures.describe(refusal));
    }
}
