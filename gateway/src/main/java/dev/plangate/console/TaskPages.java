package dev.plangate.console;

import dev.plangate.console.page.Link;
import dev.plangate.task.TaskView;
import dev.plangate.task.Tasks;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Starting a task, watching it work, and what came of it. */
final class TaskPages extends Feature {
    private final Supplier<Tasks> tasks;

    TaskPages(Supplier<Tasks> tasks) {
        this.tasks = tasks;
    }

    @Override
    void mount(Mounts on) {
        on.link(8, new Link("tasks", "Tasks", "bulb"), Audience.EVERY_PERSON);
        on.pages(Audience.EVERY_PERSON)
                .get("/tasks", (visit, request, id) -> list(visit))
                .post("/tasks", (visit, request, id) -> request.form().thenCompose(form -> start(visit, form)))
                .get(
                        "/tasks/{id}",
                        (visit, request, id) ->
                                show(visit, id).thenCompose(view -> visit.page("task", Map.of("view", view))))
                .get(
                        "/tasks/{id}/live",
                        (visit, request, id) ->
                                show(visit, id).thenApply(view -> visit.fragment("taskLive", Map.of("view", view))))
                .post("/tasks/{id}/cancel", (visit, request, id) -> cancel(visit, id));
    }

    private CompletableFuture<Response> list(Visit visit) {
        Tasks desk = tasks.get();
        return desk.list(visit.person())
                .thenCompose(all -> visit.page(
                        "tasks",
                        Map.of("tasks", all, "agents", desk.agentsFor(visit.person()), "hasModels", desk.hasModels())));
    }

    private CompletableFuture<Response> start(Visit visit, Parameters form) {
        return tasks.get()
                .start(visit.person(), form.get("agent"), form.get("goal", ""))
                .thenApply(view -> Response.redirect("tasks/" + view.task().id()));
    }

    private CompletableFuture<TaskView> show(Visit visit, String id) {
        return tasks.get().show(visit.person(), id);
    }

    private CompletableFuture<Response> cancel(Visit visit, String id) {
        return tasks.get()
                .cancel(visit.person(), id)
                .thenApply(
                        view -> visit.done("tasks/" + view.task().id(), "The task has ended, and its plan with it."));
    }
}
