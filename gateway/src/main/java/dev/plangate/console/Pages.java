package dev.plangate.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.plangate.console.page.Frame;
import dev.plangate.console.page.Html;
import dev.plangate.io.Futures;
import io.netty.handler.codec.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * What a browser gets. The features bring the pages; this checks the login and each form's CSRF token before any of
 * them runs. Everything works with plain forms, and scripts only keep pages fresh.
 */
final class Pages implements Section {
    private final Logins logins;
    private final Frames frames;
    private final Routes<Frame> forAnyone;
    private final Routes<Visit> forPeople;

    Pages(SignIn signIn, Logins logins, Frames frames, Mounts mounts) {
        this.logins = logins;
        this.frames = frames;
        this.forAnyone = new Routes<Frame>()
                .get("/login", (frame, request, id) -> signIn.form(frame, request))
                .post("/login", (frame, request, id) -> signIn.submit(frame, request))
                .get("/login/at/{id}", signIn::atIssuer)
                .get(IssuerSignIn.CALLBACK, (frame, request, id) -> signIn.fromIssuer(frame, request))
                .get(IssuerSignIn.CALLBACK + "/{id}", (frame, request, id) -> signIn.fromIssuer(frame, request))
                .get("/assets/{id}", (frame, request, name) -> completedFuture(Assets.named(name)));
        this.forPeople = mounts.pageRoutes()
                .get("/status", (visit, request, id) -> status(visit, request))
                .post("/logout", (visit, request, id) -> signOut(visit, request));
    }

    @Override
    public CompletableFuture<Response> serve(Request request) {
        if (!forPeople.has(request.path())) {
            return forAnyone.dispatch(frames.forStranger(request), request);
        }
        return logins.of(request)
                .thenCompose(login -> login.isPresent()
                        ? serve(login.get(), request)
                        : completedFuture(SignIn.detour(request, forPeople.has(HttpMethod.GET, request.path()))));
    }

    private CompletableFuture<Response> serve(Login login, Request request) {
        Visit visit = new Visit(login, request, frames, logins);
        return Futures.attempt(() -> dispatch(visit, request))
                .thenCompose(visit::leaveNotice)
                .exceptionallyCompose(failure ->
                        frames.live(login, request, null).thenApply(frame -> notice(frame, Problem.of(failure))));
    }

    @Override
    public Response explain(Request request, Problem problem) {
        Frame frame = logins.of(request)
                .exceptionally(failure -> Optional.empty())
                .getNow(Optional.empty())
                .map(login -> frames.still(login, request))
                .orElseGet(() -> frames.forStranger(request));
        return notice(frame, problem);
    }

    private CompletableFuture<Response> dispatch(Visit visit, Request request) {
        if (request.method().equals(HttpMethod.GET)) {
            return forPeople.dispatch(visit, request);
        }
        return request.form().thenCompose(form -> {
            visit.login().requireToken(form.get("csrf"));
            return forPeople.dispatch(visit, request);
        });
    }

    private static Response notice(Frame frame, Problem problem) {
        String title = switch (problem.code()) {
            case "forbidden" -> "Not allowed";
            case "not_found" -> "Not found";
            case "already_answered", "expired" -> "No longer waiting";
            case "card_changed" -> "The card has changed";
            default -> "That did not work";
        };
        return problem.as(Response.html(
                () -> Html.render("notice", frame, Map.of("title", title, "message", problem.getMessage()))));
    }

    List<String> routes() {
        return forPeople.describe();
    }

    /** The count and the banners, which an open page asks for every few seconds. */
    private CompletableFuture<Response> status(Visit visit, Request request) {
        return frames.live(visit.login(), request, null)
                .thenApply(frame -> Response.html(() -> Html.render("banners", frame, Map.of())));
    }

    private CompletableFuture<Response> signOut(Visit visit, Request request) {
        return logins.end(visit.login()).thenApply(Response.redirect(request.root() + "login")::withCookie);
    }
}
