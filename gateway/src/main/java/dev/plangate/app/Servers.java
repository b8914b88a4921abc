package dev.plangate.app;

import dev.plangate.catalog.Edition;
import dev.plangate.config.Configuration;
import dev.plangate.config.ServerSettings;
import dev.plangate.egress.EgressProxy;
import dev.plangate.gate.Rules;
import dev.plangate.grant.ServerRequest;
import dev.plangate.io.Futures;
import dev.plangate.upstream.Upstream;
import dev.plangate.upstream.UpstreamContext;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts and stops servers as configurations come and go. One thread at a time changes it. */
final class Servers {
    private static final int STOP_SECONDS = 10;

    private final UpstreamContext context;
    private final EgressProxy egress;
    private final ServerTokens tokens;
    /** Those that are no longer configured, and still have calls or processes. */
    private final Set<Upstream> retiring = ConcurrentHashMap.newKeySet();

    private volatile Map<String, Upstream> running = Map.of();

    Servers(UpstreamContext context, EgressProxy egress, ServerTokens tokens) {
        this.tokens = tokens;
        this.context = context.through(egress);
        this.egress = egress;
    }

    /** The names of those that go on as they are under this configuration. */
    Set<String> keptUnder(Configuration next) {
        return next.servers().values().stream()
                .filter(server -> {
                    Upstream upstream = running.get(server.name());
                    return upstream != null && upstream.canAdopt(server, grantable(next, server.name()));
                })
                .map(ServerSettings::name)
                .collect(Collectors.toSet());
    }

    /** Starts nothing, so the draft can simply be dropped. */
    Map<String, Upstream> draft(Configuration next, Set<String> kept, Edition catalog, Supplier<Rules> rules) {
        Map<String, Upstream> upstreams = new LinkedHashMap<>();
        next.servers().forEach((name, server) -> {
            if (kept.contains(name)) {
                upstreams.put(name, Objects.requireNonNull(running.get(name)));
            } else if (next.policy().rules().isLent(name)) {
                upstreams.put(name, FoundUpstreams.of(server, next, context, catalog.observerOf(name), rules));
            } else {
                upstreams.put(
                        name,
                        new Upstream(
                                server, grantable(next, name), context, catalog.observerOf(name), tokens.of(server)));
            }
        });
        return Collections.unmodifiableMap(upstreams);
    }

    /** New servers are started before {@code publish} lets calls find them, and old ones retire only after it. */
    void change(Rules next, Runnable publish) {
        egress.adopt(next.configuration(), next.directory(), next.protectedTargets());
        tokens.follow(next);
        Map<String, Upstream> before = running;
        running = next.upstreams();
        next.upstreams().forEach((name, upstream) -> {
            if (upstream.equals(before.get(name))) {
                upstream.adopt(
                        Objects.requireNonNull(next.configuration().servers().get(name)));
            } else {
                upstream.start();
            }
        });
        publish.run();
        before.forEach((name, upstream) -> {
            Upstream successor = next.upstreams().get(name);
            if (!upstream.equals(successor)) {
                retiring.add(upstream);
                Futures.always(upstream.retire(successor), () -> retiring.remove(upstream));
            }
        });
    }

    /** Blocks until no server's process is left. */
    void stop() throws InterruptedException, ExecutionException, TimeoutException {
        Futures.whenAll(Stream.concat(running.values().stream(), retiring.stream())
                        .map(Upstream::stop))
                .get(STOP_SECONDS, TimeUnit.SECONDS);
    }

    private static Set<ServerRequest> grantable(Configuration configuration, String server) {
        return configuration.policy().rules().serverRequests(server);
    }
}
