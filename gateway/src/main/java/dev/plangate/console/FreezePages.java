package dev.plangate.console;

import dev.plangate.config.Configuration;
import dev.plangate.console.page.Banner;
import dev.plangate.console.page.Link;
import dev.plangate.store.Freeze;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The emergency stop, and the banner that everybody sees while it holds. */
final class FreezePages extends Feature {
    private final Supplier<Configuration> configuration;
    private final Freezes freezes;

    FreezePages(ConsoleParts parts) {
        this.configuration = parts.configuration();
        this.freezes = new Freezes(parts.configuration(), parts.store(), parts.clock());
    }

    @Override
    void mount(Mounts on) {
        on.link(90, new Link("freezes", "Freeze", "freeze"), Audience.ADMINS);
        on.banners(person -> CompletableFuture.completedFuture(banners()));
        on.pages(Audience.EVERY_PERSON).get("/freezes", (visit, request, id) -> show(visit));
        on.pages(Audience.ADMINS)
                .post("/freezes", (visit, request, id) -> request.form().thenCompose(form -> freeze(visit, form)))
                .post("/freezes/lift", (visit, request, id) -> request.form().thenCompose(form -> lift(visit, form)));
    }

    /** One line, however many there are, and the widest freeze speaks for all. */
    private List<Banner> banners() {
        List<Freeze> standing = freezes.standing();
        if (standing.isEmpty()) {
            return List.of();
        }
        Freeze first = standing.stream()
                .filter(freeze -> freeze.target().equals(Freeze.Target.EVERYTHING))
                .findFirst()
                .orElse(standing.get(0));
        String others = standing.size() == 1 ? "" : " In all, " + standing.size() + " freezes stand.";
        return List.of(new Banner(
                first.person() + " has frozen " + first.target().describe() + "." + others, "freezes", "Details"));
    }

    private CompletableFuture<Response> show(Visit visit) {
        Configuration now = configuration.get();
        return visit.page(
                "freezes",
                Map.of(
                        "standing", freezes.standing(),
                        "mayChange", Freezes.mayChange(visit.person()),
                        "agents", now.agents().keySet(),
                        "tokens", now.oidc() != null,
                        "servers", now.servers().keySet()));
    }

    private CompletableFuture<Response> freeze(Visit visit, Parameters form) {
        Freeze.Target target = target(form);
        return freezes.freeze(visit.person(), target, form.get("reason"))
                .thenApply(changed -> visit.done("freezes", "You have frozen " + target.describe() + "."));
    }

    private CompletableFuture<Response> lift(Visit visit, Parameters form) {
        Freeze.Target target = target(form);
        return freezes.lift(visit.person(), target)
                .thenApply(changed -> visit.done(
                        "freezes",
                        "The freeze on " + target.describe()
                                + (changed ? " is lifted." : " had been lifted already.")));
    }

    /** One field, {@code SCOPE:NAME}, so that one list can offer every choice. */
    private static Freeze.Target target(Parameters form) {
        String typed = form.get("agent", "").strip();
        if (!typed.isEmpty()) {
            if (!form.get("target", "").isEmpty()) {
                throw Problem.badRequest("Nothing was changed: choose from the list or name an agent, not both.");
            }
            return Freezes.target("agent", typed);
        }
        String[] parts = form.get("target", "").split(":", 2);
        return Freezes.target(parts[0], parts.length == 2 ? parts[1] : null);
    }
}
