package dev.plangate.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.plangate.console.page.Frame;
import dev.plangate.console.page.Html;
import dev.plangate.document.Ascii;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The sign-in page, and the way back to where a person was going. */
final class SignIn {
    private static final int LONGEST_PLACE = 200;

    private final Authenticator authenticator;
    private final IssuerSignIn issuers;

    SignIn(Authenticator authenticator, IssuerSignIn issuers) {
        this.authenticator = authenticator;
        this.issuers = issuers;
    }

    /** Where someone who is not signed in is sent instead. */
    static Response detour(Request request, boolean comeBack) {
        String place = comeBack ? place(request.path().substring(1)) : "";
        return Response.redirect(request.root() + "login" + (place.isEmpty() ? "" : "?next=" + place));
    }

    CompletableFuture<Response> form(Frame frame, Request request) {
        return completedFuture(page(frame, place(request.query().get("next", "")), ""));
    }

    CompletableFuture<Response> submit(Frame frame, Request request) {
        return request.form().thenCompose(form -> {
            String next = place(form.get("next", ""));
            return authenticator
                    .signIn(request, form.get("key", ""))
                    .thenApply(cookie -> cookie.map(value ->
                                    Response.redirect(request.root() + next).withCookie(value))
                            .orElseGet(() -> wrongKey(frame, next)));
        });
    }

    CompletableFuture<Response> atIssuer(Frame frame, Request request, String issuer) {
        String next = place(request.query().get("next", ""));
        return issuers.leave(request, issuer, next).exceptionally(failure -> refused(frame, next, Problem.of(failure)));
    }

    CompletableFuture<Response> fromIssuer(Frame frame, Request request) {
        IssuerSignIn.Away away = issuers.comeBack(request).orElse(null);
        if (away == null) {
            return completedFuture(refused(
                    frame,
                    "",
                    Problem.badRequest(
                            "This sign-in is over, or began in another tab, browser or address. Start again.")));
        }
        String next = place(away.next());
        return authenticator
                .signIn(request, () -> issuers.identify(request, away))
                .thenApply(Response.redirect(request.root() + next)::withCookie)
                .exceptionally(failure -> refused(frame, next, Problem.of(failure)))
                .thenApply(issuers::forget);
    }

    private Response wrongKey(Frame frame, String next) {
        return refused(
                frame,
                next,
                Problem.unauthorized("That key is not right. Use your own key; an agent's does not work here."));
    }

    private Response refused(Frame frame, String next, Problem problem) {
        return problem.as(page(frame, next, problem.getMessage()));
    }

    private Response page(Frame frame, String next, String error) {
        return Response.html(
                () -> Html.render("login", frame, Map.of("next", next, "error", error, "issuers", issuers.offered())));
    }

    /** Where to go after signing in, below the root. Anything that could lead elsewhere becomes the root itself. */
    private static String place(String wanted) {
        boolean plain = wanted.length() <= LONGEST_PLACE
                && !wanted.startsWith("/")
                && wanted.chars().allMatch(c -> c == '/' || c == '-' || c == '_' || Ascii.isLetterOrDigit(c));
        return plain ? wanted : "";
    }
}
