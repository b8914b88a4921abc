package dev.plangate.app;

import dev.plangate.audit.AuditRecords;
import dev.plangate.catalog.Catalog;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationSource;
import dev.plangate.document.BadInputException;
import dev.plangate.inbound.ShedLog;
import dev.plangate.inbound.Traffic;
import dev.plangate.io.Futures;
import dev.plangate.rego.EmbeddedEngine;
import dev.plangate.rego.PolicyEngine;
import dev.plangate.store.StoreException;
import dev.plangate.telemetry.Telemetry;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One running gateway. The constructor is the wiring diagram; closing undoes it from the bottom up. */
public final class Gateway implements AutoCloseable {
    private final CompletableFuture<Boolean> announced = new CompletableFuture<>();
    private final Parts parts;
    private final Foundation foundation;
    private final Ports ports;
    private final Rulebook rulebook;
    private final Services services;
    private final DiscoveryParts discovery;
    private final Departure departure;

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
        this.parts = parts;
        Supplier<PolicyEngine> embedded = embeddedEngine(configuration);
        parts.onClose(Telemetry::stop);
        Telemetry.adopt(configuration.telemetry(), configuration.name());
        Parts afterStore = parts.add(new Parts());
        foundation = Foundation.open(configuration, clock, parts);
        if (configuration.audit().streamsOrPrunes()) {
            AuditUpkeep.start(configuration, foundation, announced, parts, afterStore);
        }
        ports = Ports.open(configuration, foundation, parts);
        ModelParts models = parts.add(new ModelParts(foundation));
        Catalog catalog = parts.add(new Catalog(
                configuration.limits().tools(),
                foundation.store().pins(),
                new AuditRecords(clock),
                models::attachmentScreener));

        Traffic traffic = new Traffic(configuration.overload(), shedLog(foundation, parts));
        departure = new Departure(traffic);
        Parts afterCalls = parts.add(new Parts());
        parts.onClose(departure::letLastAnswersOut);
        ServerTokens serverTokens = parts.add(new ServerTokens(foundation, configuration.limits()));
        Servers servers =
                new Servers(foundation.forServers(configuration.limits(), environment), ports.egress(), serverTokens);
        parts.onClose(servers::stop);
        parts.onClose(departure::letCallsFinish);

        rulebook = new Rulebook(foundation, ports, catalog, servers, embedded);
        rulebook.adopt(configuration, foundation.key(), first -> {});
        services = new Services(foundation, ports, rulebook, catalog, traffic, serverTokens, parts, afterCalls);
        discovery = parts.add(new DiscoveryParts(
                foundation, environment, rulebook, services, wish -> models.advisers(rulebook, wish)));
        services.plans().findWith(discovery);
        discovery.followConfiguration();
        services.serve(models.startTasks(rulebook, services, discovery));
        parts.onClose(models::stopTasks);
        parts.onClose(() -> departure.stepBack(
                rulebook.get().configuration().shutdown(), ports.mcp().listener(), services.fromReplicas()));
    }

    /** Reloads whenever the source's files change from now on. It is the source that gave the first configuration. */
    public Reloader reloadFrom(ConfigurationSource source) {
        Reloader reloader = new Reloader(source, foundation, rulebook, services, discovery);
        parts.onClose(reloader::stop);
        return reloader;
    }

    /** Lets audit records follow on standard output, whose first line scripts read for the addresses. */
    public void announced() {
        announced.complete(true);
    }

    public String mcpUrl() {
        return ports.mcp().url();
    }

    public String consoleUrl() {
        return ports.console().url();
    }

    public String opsUrl() {
        return ports.ops().url();
    }

    /** Null without {@code egress_proxy}. */
    public @Nullable String egressUrl() {
        return ports.egress().url();
    }

    /** Where people are sent: {@code public_url} if there is one. */
    public String consoleLink() {
        return rulebook.get().consoleLink();
    }

    /** Makes a stop, under way or to come, wait neither for load balancers nor for running calls. */
    public void hurry() {
        departure.hurry();
    }

    /**
     * Turns readiness off, hands held calls back as pending, lets running ones finish, ends every server's processes,
     * and closes the audit chain. Blocks until that is done.
     */
    @Override
    public void close() {
        parts.close();
    }

    private static ShedLog shedLog(Foundation base, Parts parts) {
        ShedLog log = new ShedLog(base.store()::append, base.clock());
        long period = ShedLog.PERIOD.toMillis();
        var unused = base.timer().scheduleWithFixedDelay(log::write, period, period, TimeUnit.MILLISECONDS);
        parts.onClose(log::write);
        return log;
    }

    /** The policy is loaded while the store and the network are opened. */
    private static Supplier<PolicyEngine> embeddedEngine(Configuration configuration) {
        return configuration.policy().opa() == null
                ? CompletableFuture.<PolicyEngine>supplyAsync(EmbeddedEngine::new)::join
                : EmbeddedEngine::new;
    }
}
