package dev.plangate.app;

import dev.plangate.approval.ApprovalLimits;
import dev.plangate.approval.CallApprovals;
import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.audit.SigningNotary;
import dev.plangate.catalog.Catalog;
import dev.plangate.config.Configuration;
import dev.plangate.config.Limits;
import dev.plangate.config.OpaSettings;
import dev.plangate.config.SigningKeys;
import dev.plangate.console.ConsoleService;
import dev.plangate.document.BadInputException;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.gate.Backstage;
import dev.plangate.gate.Grants;
import dev.plangate.gate.Methods;
import dev.plangate.gate.People;
import dev.plangate.gate.Rules;
import dev.plangate.http.Connector;
import dev.plangate.http.Resolver;
import dev.plangate.http.TlsContexts;
import dev.plangate.identity.Directory;
import dev.plangate.inbound.Dispatcher;
import dev.plangate.inbound.HostSessions;
import dev.plangate.inbound.McpService;
import dev.plangate.inbound.OpsService;
import dev.plangate.inbound.Traffic;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.key.SigningKey;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.protocol.MessageParser;
import dev.plangate.rego.EmbeddedEngine;
import dev.plangate.rego.PolicyEngine;
import dev.plangate.rego.StockPolicy;
import dev.plangate.store.Store;
import dev.plangate.store.StoreException;
import dev.plangate.store.sqlite.SqliteStore;
import dev.plangate.upstream.OpaEngine;
import dev.plangate.upstream.Upstream;
import dev.plangate.upstream.UpstreamContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One running gateway. The constructor is the wiring diagram; closing undoes it from the bottom up. */
public final class Gateway implements AutoCloseable {
    /** How long running calls get to finish when the gateway stops, and then how long to hear that they were cut off. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private static final Duration LAST_ANSWERS = Duration.ofSeconds(1);
    private static final Duration SESSION_SWEEP = Duration.ofSeconds(30);

    private final Configuration configuration;
    private final Parts parts;
    private final Bound mcp;
    private final Bound console;
    private final Bound ops;

    /** Blocks until the listeners serve; servers are listed in the background. Throws {@link BadInputException}. */
    public static Gateway start(Configuration configuration, Map<String, String> environment, Clock clock) {
        Parts parts = new Parts();
        try {
            return new Gateway(configuration, environment, clock, parts);
        } catch (RuntimeException e) {
            parts.close();
            throw Futures.cause(e) instanceof StoreException store ? new BadInputException(store.getMessage()) : e;
        }
    }

    private Gateway(Configuration configuration, Map<String, String> environment, Clock clock, Parts parts) {
        this.configuration = configuration;
        this.parts = parts;
        // Compiling the policy takes as long as opening the store and the network, so it goes on beside them.
        OpaSettings opa = configuration.policy().opa();
        CompletableFuture<PolicyEngine> embedded =
                opa == null ? CompletableFuture.supplyAsync(EmbeddedEngine::new) : new CompletableFuture<>();
        Limits limits = configuration.limits();
        SigningKey key = SigningKeys.loadOrCreate(configuration.signingKey());
        Store store = parts.add(SqliteStore.open(
                configuration.store().dir(), configuration.audit().syncAlways(), new SigningNotary(key, clock), clock));

        EventLoops loops = parts.add(new EventLoops());
        Workers workers =
                parts.add(new Workers("worker", 2 * Runtime.getRuntime().availableProcessors() + 2, 4096));
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("timer", true));
        timer.setRemoveOnCancelPolicy(true);
        parts.onClose(timer::shutdownNow);
        BufferBudget budget = new BufferBudget(limits.bufferedBytes(), limits.requestBytes(), limits.resultBytes());
        TlsContexts tls = parts.add(new TlsContexts(clock));
        Connector connector = parts.add(new Connector(loops, limits, Resolver.SYSTEM, tls));
        mcp = parts.add(Bound.open("mcp", configuration, loops, tls));
        console = parts.add(Bound.open("console", configuration, loops, tls));
        ops = parts.add(Bound.open("ops", configuration, loops, tls));

        AuditRecords records = new AuditRecords(clock);
        Catalog catalog =
                parts.add(new Catalog(configuration.servers().values(), limits.tools(), store.pins(), records));
        Traffic traffic = new Traffic();
        parts.onClose(() -> traffic.awaitQuiet(LAST_ANSWERS));
        Map<String, Upstream> upstreams = startServers(
                new UpstreamContext(
                        loops, connector, workers, budget, new MessageParser(limits.depth()), limits, environment),
                catalog);
        parts.onClose(() -> traffic.awaitQuiet(GRACE));

        Duration hold = configuration.approvals().hold();
        CallApprovals approvals = parts.add(CallApprovals.start(
                store,
                key,
                new ApprovalLimits(hold, configuration.approvals().expire(), limits.approvals()),
                clock,
                timer));

        People people = new People(approvals, store.calls(), hold, consoleLink(), clock);
        PolicyEngine engine = opa == null ? embedded.join() : new OpaEngine(opa, loops, connector);
        Rules rules = rules(key, upstreams, engine);
        Methods methods = new Methods(
                new Backstage(() -> rules, catalog, store, new KeyedDigests(key), workers, budget, clock), people);

        HostSessions sessions = new HostSessions(store.sessions(), methods, limits, clock);
        catalog.onChange(sessions::announce);
        parts.onClose(sessions::endListenings);
        long sweep = Math.min(SESSION_SWEEP.toMillis(), limits.sessionIdle().toMillis() / 4 + 1);
        var unused = timer.scheduleWithFixedDelay(sessions::expireIdle, sweep, sweep, TimeUnit.MILLISECONDS);

        Directory directory = new Directory(configuration);
        Dispatcher dispatcher = new Dispatcher(methods, sessions);
        mcp.listener()
                .serve(new McpService(
                        configuration, directory, key.verifyingKey(), sessions, dispatcher, traffic, budget, workers));
        ConsoleService consoleService = parts.add(
                new ConsoleService(configuration, console.listener().address(), store, catalog, approvals, clock));
        console.listener().serve(consoleService);
        ops.listener().serve(new OpsService(store, traffic));
        parts.onClose(traffic::stopTaking);
    }

    public String mcpUrl() {
        return mcp.url();
    }

    public String consoleUrl() {
        return console.url();
    }

    public String opsUrl() {
        return ops.url();
    }

    /** Where people are sent: {@code public_url} if there is one. */
    public String consoleLink() {
        return configuration.publicUrl() == null
                ? consoleUrl()
                : configuration.publicUrl().toString();
    }

    /**
     * Turns readiness off, hands held calls back as pending, lets running ones finish, ends every server's processes,
     * and closes the audit chain. Blocks until that is done.
     */
    @Override
    public void close() {
        parts.close();
    }

    private Map<String, Upstream> startServers(UpstreamContext context, Catalog catalog) {
        Map<String, Upstream> upstreams = new LinkedHashMap<>();
        configuration
                .servers()
                .forEach((name, server) -> upstreams.put(
                        name,
                        new Upstream(server, configuration.policy().rules().serverRequests(name), context, catalog)));
        parts.onClose(() -> CompletableFuture.allOf(
                        upstreams.values().stream().map(Upstream::stop).toArray(CompletableFuture<?>[]::new))
                .get(10, TimeUnit.SECONDS));
        upstreams.values().forEach(Upstream::start);
        return Collections.unmodifiableMap(upstreams);
    }

    private Rules rules(SigningKey key, Map<String, Upstream> upstreams, PolicyEngine engine) {
        // The gateway's memory, environment and open files can be read under /proc.
        List<Path> ownFiles = new ArrayList<>(configuration.ownFiles());
        ownFiles.add(Path.of("/proc", Long.toString(ProcessHandle.current().pid())));
        return new Rules(
                configuration,
                upstreams,
                new Grants(configuration.policy().rules()),
                ProtectedTargets.of(
                        ownFiles,
                        List.of(
                                mcp.listener().address(),
                                console.listener().address(),
                                ops.listener().address())),
                new PlanVerifier(
                        configuration.name(),
                        key.verifyingKey(),
                        configuration.plans().issuers(),
                        configuration.planLimits()),
                engine,
                StockPolicy.revision(configuration.policy().rules()));
    }
}
