package dev.plangate.app;

import dev.plangate.advice.Advisers;
import dev.plangate.bundle.Network;
import dev.plangate.config.Configuration;
import dev.plangate.decision.Agent;
import dev.plangate.discovery.Discovery;
import dev.plangate.discovery.Need;
import dev.plangate.discovery.Outcome;
import dev.plangate.discovery.Outside;
import dev.plangate.discovery.Progress;
import dev.plangate.document.Json;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.http.Connector;
import dev.plangate.http.Resolver;
import dev.plangate.http.TlsContexts;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One search with no gateway. No store is opened, so nothing is attached or recorded. */
public record Discovering(Configuration configuration, Map<String, String> environment, Advisers advisers) {
    /** Blocks. */
    public Outcome search(String words, Agent agent, boolean probe, Consumer<Progress> progress) {
        try (Parts parts = new Parts()) {
            Clock clock = Clock.systemUTC();
            EventLoops loops = parts.add(new EventLoops());
            Connector connector = parts.add(
                    new Connector(loops, configuration.limits(), Resolver.SYSTEM, parts.add(new TlsContexts(clock))));
            Discovery discovery = parts.add(new Discovery(new Outside(
                    environment, new Network(loops, connector), Resolver.SYSTEM, record -> Futures.done(), clock)));
            ProtectedTargets own = OwnTargets.of(configuration, OwnTargets.listenersIn(configuration));
            return discovery.search(
                    new Need(words, Json.object(), agent, null, configuration, own, List.of(), probe, advisers),
                    progress);
        }
    }

    @Override
    public String toString() {
        return "Discovering";
    }
}
