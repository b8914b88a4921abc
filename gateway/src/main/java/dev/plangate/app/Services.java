package dev.plangate.app;

import dev.plangate.approval.ApprovalLimits;
import dev.plangate.approval.Arrivals;
import dev.plangate.approval.CallApprovals;
import dev.plangate.approval.PlanApprovals;
import dev.plangate.approval.PlanCalls;
import dev.plangate.approval.webhook.Webhook;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.catalog.Catalog;
import dev.plangate.config.Configuration;
import dev.plangate.console.ConnectionDesk;
import dev.plangate.console.ConsoleService;
import dev.plangate.console.Features;
import dev.plangate.gate.Backstage;
import dev.plangate.gate.Methods;
import dev.plangate.gate.People;
import dev.plangate.gate.RuleChange;
import dev.plangate.gate.Rules;
import dev.plangate.inbound.Dispatcher;
import dev.plangate.inbound.Entrance;
import dev.plangate.inbound.HostSessions;
import dev.plangate.inbound.McpService;
import dev.plangate.inbound.OpsService;
import dev.plangate.inbound.PlanService;
import dev.plangate.inbound.Readiness;
import dev.plangate.inbound.Traffic;
import dev.plangate.io.Futures;
import dev.plangate.io.LoopLag;
import dev.plangate.ledger.Ledgers;
import dev.plangate.replica.Receiver;
import dev.plangate.store.Store;
import dev.plangate.task.Tasks;
import dev.plangate.telemetry.Scrapes;
import dev.plangate.telemetry.Telemetry;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the listeners serve, and the parts behind them that keep state from one request to the next. */
final class Services {
    private static final Duration SESSION_SWEEP = Duration.ofSeconds(30);

    private final Ports ports;
    private final CallApprovals approvals;
    private final PlanApprovals plans;
    private final Arrivals arrivals;
    private final Methods methods;
    private final HostSessions sessions;
    private final TokenChecks tokens;
    private final McpService mcp;
    private final ConsoleService console;
    private final OpsService ops;
    private final Traffic traffic;
    private final @Nullable Replication replication;
    private final @Nullable Receiver fromReplicas;

    Services(
            Foundation base,
            Ports ports,
            Rulebook rules,
            Catalog catalog,
            Traffic traffic,
            ServerTokens serverTokens,
            Parts parts,
            Parts afterCalls) {
        this.ports = ports;
        Configuration configuration = rules.get().configuration();
        Store store = base.store();
        Clock clock = base.clock();
        approvals =
                parts.add(CallApprovals.start(store, base.key(), approvalLimits(configuration), clock, base.timer()));
        Ledgers ledgers = new Ledgers(
                store, base.key(), base.workers(), clock, Runtime.getRuntime().maxMemory() / 4);
        store.runs().onEnded(ended -> ledgers.forget(ended.run()));
        PlanCalls calls = new PlanCalls(store.search());
        plans = parts.add(new PlanApprovals(
                store, base.key(), () -> rules.get().forPlans(), calls, ledgers, base.workers(), base.timer(), clock));
        arrivals = new Arrivals(approvals, plans, catalog);
        replication = store.replicas().isPlural() ? new Replication(base) : null;
        if (replication != null) {
            replication.keepCurrent(catalog, approvals, plans, arrivals);
        }
        arrivals.listen(parts.add(new Webhook(
                () -> rules.get().configuration(),
                () -> rules.get().consoleLink(),
                base.connector(),
                base.loops().next(),
                clock)));
        methods = new Methods(
                new Backstage(
                        rules, store, ledgers, new KeyedDigests(base.key()), base.workers(), base.budget(), clock),
                new People(approvals, store.calls(), clock),
                plans);

        sessions = new HostSessions(store.sessions(), store.runs(), methods, configuration.limits(), clock);
        store.freezes().onFreeze(approvals::judgeHeldCallsAgain);
        catalog.onChange(sessions::announce);
        parts.onClose(sessions::endListenings);
        long sweep = Math.min(
                SESSION_SWEEP.toMillis(), configuration.limits().sessionIdle().toMillis() / 4 + 1);
        var unused = base.timer().scheduleWithFixedDelay(sessions::expireIdle, sweep, sweep, TimeUnit.MILLISECONDS);

        // While calls finish, their hosts may come with new tokens to answer or cancel them.
        tokens = afterCalls.add(new TokenChecks(base, () -> rules.get().configuration()));
        mcp = new McpService(
                rules,
                base.key(),
                new Entrance(rules, tokens::tokens, ports.mcp().url(), clock),
                new Dispatcher(methods, sessions, replication == null ? null : replication.router(sessions, methods)),
                new PlanService(plans, rules, traffic, base.budget(), base.workers()),
                traffic,
                base.budget(),
                base.workers());
        console = parts.add(new ConsoleService(
                configuration,
                ports.console().listener().address(),
                store,
                catalog,
                approvals,
                plans,
                base.key(),
                tokens::login,
                replication == null ? null : replication.memory(),
                clock));
        fromReplicas = replication == null ? null : replication.serve(mcp);
        new ConnectionDesk(() -> rules.get().configuration(), serverTokens::connections)
                .features()
                .forEach(console::add);
        Readiness readiness = new Readiness(store, rules, traffic);
        Scrapes scrapes = afterCalls.add(new Scrapes(() -> new Readings(base, rules, readiness, traffic)::refresh));
        ops = new OpsService(readiness, scrapes);

        this.traffic = traffic;
        LoopLag lag = new LoopLag(base.loops().group(), System::nanoTime);
        long tick = Traffic.TICK.toMillis();
        Future<?> ticking = base.timer()
                .scheduleWithFixedDelay(() -> traffic.tick(lag.sample()), tick, tick, TimeUnit.MILLISECONDS);
        parts.onClose(() -> ticking.cancel(false));
    }

    /** Comes last in a start: hosts may have connected already, and their requests must meet a whole gateway. */
    void serve(Supplier<Tasks> tasks) {
        Features.ofTasks(tasks).forEach(console::add);
        ports.mcp().listener().serve(mcp);
        ports.console().listener().serve(console);
        ports.ops().listener().serve(ops);
    }

    PlanApprovals plans() {
        return plans;
    }

    /** Null on an embedded store. */
    @Nullable
    Receiver fromReplicas() {
        return fromReplicas;
    }

    Methods methods() {
        return methods;
    }

    /** Succeeds when a request may be judged by what this gateway remembers of the store. */
    CompletableFuture<Void> whenCurrent() {
        return replication == null ? Futures.done() : replication.whenCurrent();
    }

    Arrivals arrivals() {
        return arrivals;
    }

    /** Brings what began under the earlier rules into line with those that now stand. */
    void follow(Rules before, Rules after) {
        tokens.followReload();
        console.adopt(after.configuration());
        traffic.adopt(after.configuration().overload());
        approvals.adopt(approvalLimits(after.configuration()));
        // Before sessions end, so that a held call whose key has gone is told so, and not that it is pending.
        approvals.judgeHeldCallsAgain();
        plans.followReload();
        sessions.follow(new RuleChange(before, after));
        Telemetry.adopt(after.configuration().telemetry(), after.configuration().name());
    }

    private static ApprovalLimits approvalLimits(Configuration configuration) {
        return new ApprovalLimits(
                configuration.approvals().hold(),
                configuration.approvals().expire(),
                configuration.limits().approvals());
    }
}
