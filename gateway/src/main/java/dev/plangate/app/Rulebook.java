package dev.plangate.app;

import dev.plangate.bundle.Network;
import dev.plangate.bundle.Policies;
import dev.plangate.catalog.Catalog;
import dev.plangate.catalog.Edition;
import dev.plangate.config.Configuration;
import dev.plangate.config.FoundServers;
import dev.plangate.config.FoundTool;
import dev.plangate.gate.Grants;
import dev.plangate.gate.Rules;
import dev.plangate.identity.Directory;
import dev.plangate.key.KeyRing;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.rego.Policy;
import dev.plangate.rego.PolicyEngine;
import dev.plangate.upstream.Upstream;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the rules that stand, and makes the next from a configuration. Whoever changes it holds its lock. */
final class Rulebook implements Supplier<Rules> {
    private static final Logger LOG = LoggerFactory.getLogger(Rulebook.class);

    /** What rules need of the process that holds them, and when its store was last restored. */
    record Site(KeyRing key, List<InetSocketAddress> listeners, String consoleUrl, Instant restored) {}

    private final Ports ports;
    private final Catalog catalog;
    private final Servers servers;
    private final Policies policies;
    private final Instant restored;
    private volatile @Nullable Rules standing;
    private List<FoundTool> attached = List.of();

    Rulebook(Foundation foundation, Ports ports, Catalog catalog, Servers servers, Supplier<PolicyEngine> embedded) {
        this.ports = ports;
        this.catalog = catalog;
        this.servers = servers;
        this.restored = Restoration.latest(foundation.store());
        Network network = new Network(foundation.loops(), foundation.connector());
        this.policies = new Policies(embedded, () -> network, foundation.workers(), foundation.clock(), LOG::warn);
    }

    @Override
    public Rules get() {
        return Objects.requireNonNull(standing, "no configuration has been adopted");
    }

    /**
     * Blocks. All that can fail is done on drafts, of which {@code lastWord} is shown the result; if anything up to its
     * return throws, nothing has changed. Then one write swaps agents, grants, contracts and servers together.
     */
    void adopt(Configuration next, KeyRing keys, Consumer<Rules> lastWord) {
        Policies.Draft drafted = policies.draft(next);
        swap(
                attached.isEmpty() && next.discovery() == null ? next : FoundServers.addTo(next, attached),
                keys,
                drafted.policy(),
                lastWord);
        policies.adopted(drafted);
    }

    /** Blocks until exactly these discovered tools are served beside the configured ones. */
    void attach(List<FoundTool> tools, KeyRing keys) {
        swap(FoundServers.addTo(get().configuration(), tools), keys, get().policy(), rules -> {});
        attached = List.copyOf(tools);
    }

    private void swap(Configuration next, KeyRing keys, Policy policy, Consumer<Rules> lastWord) {
        Set<String> kept = servers.keptUnder(next);
        catalog.revise(next, kept, edition -> {
            Site site = new Site(keys, ports.addresses(), ports.console().url(), restored);
            Rules rules = draft(next, servers.draft(next, kept, edition, this), edition, policy, site);
            lastWord.accept(rules);
            servers.change(rules, () -> standing = rules);
        });
    }

    Policies policies() {
        return policies;
    }

    static Rules draft(
            Configuration configuration, Map<String, Upstream> upstreams, Edition edition, Policy policy, Site site) {
        return new Rules(
                configuration,
                new Directory(configuration),
                upstreams,
                edition,
                new Grants(configuration.policy().rules()),
                OwnTargets.of(configuration, site.listeners()),
                new PlanVerifier(
                        configuration.name(),
                        site.key().keys().trusted(),
                        configuration.plans().issuers(),
                        configuration.planLimits(),
                        site.restored()),
                policy,
                Objects.toString(configuration.publicUrl(), site.consoleUrl()));
    }
}
