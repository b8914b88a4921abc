package dev.plangate.console;

import dev.plangate.document.Field;
import dev.plangate.identity.Person;
import dev.plangate.io.Body;
import dev.plangate.task.Task;
import dev.plangate.task.TaskView;
import dev.plangate.task.Tasks;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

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

    private CompletableFuture<Response> start(Person person, Body body) {
        Field given = Field.root(JsonBody.parse(body, "{\"goal\": \"...\", \"agent\": \"NAME\"}"))
                .allowOnly("goal", "agent");
        return json(tasks.get()
                .start(
                        person,
                        given.get("agent").orNull(Field::text),
                        given.get("goal").text()));
    }

    private static CompletableFuture<Response> json(CompletableFuture<TaskView> view) {
        return view.thenApply(task -> Response.json(task::toJson));
    }
}
