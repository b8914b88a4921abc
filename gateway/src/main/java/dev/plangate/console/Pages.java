package dev.plangate.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.plangate.approval.ApprovalQueue;
import dev.plangate.console.page.Frame;
import dev.plangate.console.page.Html;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What a browser gets. Everything works with plain forms; the script only keeps the queue fresh. */
final class Pages implements Section {
    private static final int LONGEST_PLACE = 200;

    private final Authenticator authenticator;
    private final Logins logins;
    private final ApprovalQueue queue;
    private final Clock clock;
    private final Routes<Frame> forAnyone;
    private final Routes<Login> forPeople;

    Pages(Authenticator authenticator, Logins logins, ApprovalQueue queue, Clock clock) {
        this.authenticator = authenticator;
        this.logins = logins;
        this.queue = queue;
        this.clock = clock;
        this.forAnyone = new Routes<Frame>()
                .get("/login", (frame, request, id) -> loginForm(frame, request))
                .post("/login", (frame, request, id) -> signIn(frame, request))
                .get("/assets/console.css", asset("console.css", "text/css; charset=utf-8"))
                .get("/assets/console.js", asset("console.js", "text/javascript; charset=utf-8"))
                .get("/assets/icon.svg", asset("icon.svg", "image/svg+xml"));
        this.forPeople = new Routes<Login>()
                .get("/", (login, request, id) -> queue(login, request))
                .get("/approvals/{id}", this::item)
                .post("/approvals/{id}", this::answer)
                .get("/approvals/{id}/card", (login, request, id) -> card(login, id))
                .post("/logout", (login, request, id) -> signOut(login, request));
    }

    @Override
    public CompletableFuture<Response> serve(Request request) {
        if (!forPeople.has(request.path())) {
            return forAnyone.dispatch(Frame.forStranger(request.root()), request);
        }
        Optional<Login> login = logins.of(request);
        if (login.isEmpty()) {
            String place =
                    request.path().equals("/logout") ? "" : place(request.path().substring(1));
            return completedFuture(
                    Response.redirect(request.root() + "login" + (place.isEmpty() ? "" : "?next=" + place)));
        }
        if (request.method().equals(HttpMethod.GET)) {
            return forPeople.dispatch(login.get(), request);
        }
        return request.form().thenCompose(form -> {
            login.get().requireToken(form.get("csrf"));
            return forPeople.dispatch(login.get(), request);
        });
    }

    @Override
    public Response explain(Request request, Problem problem) {
        Frame frame = logins.of(request)
                .map(login -> frame(login, request.root()))
                .orElseGet(() -> Frame.forStranger(request.root()));
        String title = switch (problem.status().code()) {
            case 404 -> "Not found";
            case 409 -> "No longer waiting";
            default -> "That did not work";
        };
        return problem.as(Response.html(() -> Html.notice(frame, title, problem.getMessage())));
    }

    private static CompletableFuture<Response> loginForm(Frame frame, Request request) {
        String next = place(request.query().get("next", ""));
        return completedFuture(Response.html(() -> Html.login(frame, next, null)));
    }

    private CompletableFuture<Response> signIn(Frame frame, Request request) {
        return request.form().thenCompose(form -> {
            String next = place(form.get("next", ""));
            return authenticator
                    .signIn(request, form.get("key", ""))
                    .thenApply(cookie -> cookie.map(value ->
                                    Response.redirect(request.root() + next).with("set-cookie", value))
                            .orElseGet(() -> wrongKey(frame, next)));
        });
    }

    private static Response wrongKey(Frame frame, String next) {
        Problem problem =
                Problem.unauthorized("That key is not right. Use your own key; an agent's does not work here.");
        return problem.as(Response.html(() -> Html.login(frame, next, problem.getMessage())));
    }

    private CompletableFuture<Response> signOut(Login login, Request request) {
        return completedFuture(Response.redirect(request.root() + "login").with("set-cookie", logins.end(login)));
    }

    private CompletableFuture<Response> queue(Login login, Request request) {
        return queue.list(login.person())
                .thenApply(items ->
                        Response.html(() -> Html.queue(frame(login, request.root()), items, clock.instant())));
    }

    private CompletableFuture<Response> item(Login login, Request request, String id) {
        return queue.find(login.person(), id)
                .thenApply(item -> Response.html(() -> Html.item(frame(login, request.root()), item, clock.instant())));
    }

    /** The script puts this into the queue's page, so its links start there. */
    private CompletableFuture<Response> card(Login login, String id) {
        return queue.find(login.person(), id)
                .thenApply(item -> Response.html(() -> Html.card(frame(login, "./"), item, clock.instant())));
    }

    private CompletableFuture<Response> answer(Login login, Request request, String id) {
        return request.form()
                .thenApply(AnswerForm::of)
                .thenCompose(form -> queue.answer(login.person(), id, form.choice(), form.note())
                        .thenApply(taken -> Response.html(() -> Html.notice(
                                frame(login, request.root()),
                                "Your answer is recorded",
                                "This was " + form.choice().participle() + "."))));
    }

    private static Routes.Handler<Frame> asset(String name, String contentType) {
        return (frame, request, id) -> completedFuture(Response.resource("assets/" + name, contentType));
    }

    private static Frame frame(Login login, String root) {
        return new Frame(root, login.person().name(), login.csrfToken());
    }

    /** Where to go after signing in, below the root. Anything that could lead elsewhere becomes the root itself. */
    private static String place(String wanted) {
        boolean plain = wanted.length() <= LONGEST_PLACE
                && !wanted.startsWith("/")
                && wanted.chars().allMatch(c -> c == '/' || c == '-' || (c < 128 && Character.isLetterOrDigit(c)));
        return plain ? wanted : "";
    }
}
