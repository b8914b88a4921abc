package dev.plangate.console;

import dev.plangate.approval.ApprovalQueue;
import dev.plangate.approval.CallApprovals;
import dev.plangate.approval.PlanApprovals;
import dev.plangate.catalog.Catalog;
import dev.plangate.config.Configuration;
import dev.plangate.http.Exchange;
import dev.plangate.http.HttpService;
import dev.plangate.identity.Directory;
import dev.plangate.identity.ProviderLogin;
import dev.plangate.io.Body;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.key.KeyRing;
import dev.plangate.replica.Memory;
import dev.plangate.store.SharedStore;
import dev.plangate.store.Store;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the console listener serves. Every request takes one path:
 *
 * <pre>
 * check Host and Origin > pick the section > identify the person > route > act > render on a worker > answer
 * </pre>
 *
 * It has workers of its own, so that agents who fill the gateway's cannot keep people from answering.
 */
public final class ConsoleService implements HttpService, AutoCloseable {
    /** Room for the longest note, percent-encoded. */
    private static final int BODY_BYTES = 16 * 1024;

    private static final int LARGE_BODIES_BYTES = 16 * 1024 * 1024;

    private static final Map<String, String> PROTECTIONS = Map.of(
            "content-security-policy",
                    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self';"
                            + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "x-frame-options", "DENY",
            "x-content-type-options", "nosniff",
            "cache-control", "no-store",
            // Under no-referrer a browser would send our own forms with "Origin: null".
            "referrer-policy", "same-origin",
            "cross-origin-opener-policy", "same-origin",
            "cross-origin-resource-policy", "same-origin");

    private record Settings(Configuration configuration, Directory directory, Site site) {
        Settings(Configuration configuration, InetSocketAddress listener) {
            this(
                    configuration,
                    new Directory(configuration),
                    new Site(listener, configuration.tlsOf("console") != null, configuration.publicUrl()));
        }
    }

    private final Workers workers = new Workers("console", 2, 1024);
    private final Workers auditWorkers = new Workers("console-audit", 2, 8);

    // A body is read before its sender is known. Each kind has its own budget, and answers to approvals need none.
    final BufferBudget reviewBodies = BufferBudget.apart(LARGE_BODIES_BYTES, "texts to review");
    private final BufferBudget planBodies = BufferBudget.apart(LARGE_BODIES_BYTES, "plans");

    private final Mounts mounts = new Mounts();
    private final List<Runnable> unmounted = new ArrayList<>();
    private final Logins logins;
    private final PersonalKeys personalKeys;
    private final Api api;
    private final Pages pages;
    private final @Nullable Memory memory;
    private volatile boolean mounted;
    private volatile Settings settings;

    /**
     * @param listener the address as it was bound
     * @param memory null where there are no replicas
     */
    public ConsoleService(
            Configuration configuration,
            InetSocketAddress listener,
            Store store,
            Catalog catalog,
            CallApprovals approvals,
            PlanApprovals plans,
            KeyRing keys,
            Supplier<ProviderLogin> providers,
            @Nullable Memory memory,
            Clock clock) {
        this.memory = memory;
        settings = new Settings(configuration, listener);
        Supplier<Configuration> current = () -> settings.configuration();
        Supplier<Site> site = () -> settings.site();
        SharedStore shared = store.shared();
        logins = new Logins(new Passes(Passes.Kind.LOGIN, shared, keys, current, workers, clock), shared, site, clock);
        personalKeys =
                new PersonalKeys(new Passes(Passes.Kind.KEY, shared, keys, current, workers, clock), current, clock);
        Authenticator authenticator =
                new Authenticator(current, () -> settings.directory(), logins, personalKeys, store, clock);
        SignIn signIn = new SignIn(authenticator, new IssuerSignIn(current, site, providers));
        ApprovalQueue queue = new ApprovalQueue(approvals, plans, catalog, store, workers);
        api = new Api(authenticator, mounts);
        pages = new Pages(signIn, logins, new Frames(mounts, queue, clock), mounts);
        AuditDesk audit = new AuditDesk(store.search(), auditWorkers, clock);
        add(new AuditPages(audit));
        add(new AuditApi(audit));
        add(personalKeys);
        ConsoleParts parts = new ConsoleParts(current, store, catalog, queue, plans.book(workers), workers, clock);
        unmounted.add(() -> Features.of(parts).forEach(feature -> feature.mount(mounts)));
        endRevoked();
    }

    /** Only before the console serves. */
    public void add(Feature feature) {
        unmounted.add(() -> feature.mount(mounts));
    }

    /** When somebody first comes, since linking every route would hold up each start. Too slow for an event loop. */
    private void mount() {
        synchronized (unmounted) {
            unmounted.forEach(Runnable::run);
            unmounted.clear();
            mounted = true;
        }
    }

    /** Takes the people, issuers and {@code public_url} of a reloaded configuration. */
    public void adopt(Configuration next) {
        settings = new Settings(next, settings.site().listener());
        endRevoked();
    }

    private void endRevoked() {
        Futures.logFailure(logins.endRevoked(), "Ending the logins that are no longer valid");
        Futures.logFailure(personalKeys.endRevoked(), "Ending the personal keys that are no longer valid");
    }

    @Override
    public void serve(Exchange exchange) {
        Request request = read(exchange);
        Section section = request.path().startsWith("/api/") ? api : pages;
        // An exchange that reads a body must have read it, or given up, before it is answered.
        CompletableFuture<Runnable> sending = request.body()
                .handle((body, failure) -> body != null && body.isLarge())
                .thenCompose(large -> whenMounted().thenCompose(ready -> answer(section, request, large)))
                .thenCompose(response -> workers.run(() -> render(exchange, response)))
                .exceptionally(failure -> render(exchange, Problem.of(failure).asJson()))
                .whenComplete((send, failure) -> release(request));
        Futures.then(EventLoops.resumeOn(exchange.loop(), sending), Runnable::run, failure -> exchange.abort());
    }

    @Override
    public void close() {
        auditWorkers.close();
        workers.close();
    }

    Api api() {
        mount();
        return api;
    }

    Pages pages() {
        mount();
        return pages;
    }

    private CompletableFuture<Void> whenMounted() {
        return mounted
                ? Futures.done()
                : workers.compose(() -> {
                    mount();
                    return Futures.done();
                });
    }

    private CompletableFuture<Response> answer(Section section, Request request, boolean large) {
        return Futures.attempt(() -> act(section, request, large))
                .exceptionally(failure -> section.explain(request, Problem.of(failure)));
    }

    /** With replicas, nothing is done by stale memory, and a change is confirmed once all of them have heard of it. */
    private CompletableFuture<Response> act(Section section, Request request, boolean large) {
        Memory known = memory;
        if (known == null) {
            return workers.composeIf(large, () -> section.serve(checked(request)));
        }
        CompletableFuture<Void> current = known.whenCurrent();
        boolean onWorker = large || !current.isDone();
        return current.thenCompose(sure -> workers.composeIf(onWorker, () -> section.serve(checked(request))))
                .thenCompose(response -> request.method().equals(HttpMethod.GET)
                        ? CompletableFuture.completedFuture(response)
                        : known.settle().thenApply(heard -> response));
    }

    private Request read(Exchange exchange) {
        String path = exchange.path();
        String target = exchange.target();
        return new Request(
                exchange.method(),
                path,
                target.substring(Math.min(target.length(), path.length() + 1)),
                exchange.headers(),
                exchange.peer().getAddress(),
                exchange.readBody(bodyFor(path)));
    }

    /** A body that failed to arrive has been closed already. */
    private static void release(Request request) {
        var unused = request.body().thenAccept(Body::close);
    }

    private Body bodyFor(String path) {
        if (ReviewDesk.takesAText(path)) {
            return new Body(ReviewDesk.LARGEST_BODY, reviewBodies.forAnyone());
        }
        return PlansApi.takesAPlan(path)
                ? new Body(PlanApprovals.LARGEST_PROPOSAL, planBodies.forAnyone())
                : new Body(TaskApi.takesAGoal(path) ? TaskApi.LARGEST_BODY : BODY_BYTES);
    }

    private Request checked(Request request) {
        Site site = settings.site();
        if (!site.permits(request.headers())) {
            throw Problem.forbidden("The request's Host or Origin is not this console's. If people reach it under"
                    + " that name, set public_url in the configuration.");
        }
        boolean byBrowser = !request.headers().contains(HttpHeaderNames.AUTHORIZATION);
        if (byBrowser && !request.method().equals(HttpMethod.GET) && site.isFromAnotherPage(request.headers())) {
            throw Problem.forbidden("This was sent by some other page than the console's own, so nothing was changed.");
        }
        return request;
    }

    /** Makes the content here, and gives what sends it, which must run on the exchange's loop. */
    private static Runnable render(Exchange exchange, Response response) {
        byte[] content = response.content().get();
        return () -> {
            PROTECTIONS.forEach(exchange.responseHeaders()::set);
            response.headers().forEach(exchange.responseHeaders()::set);
            exchange.responseHeaders().add(HttpHeaderNames.SET_COOKIE, response.cookies());
            exchange.respond(response.status(), response.contentType(), content);
        };
    }
}
