package dev.plangate.gate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.decision.Agent;
import dev.plangate.grant.Access;
import dev.plangate.grant.PolicyRules;
import dev.plangate.grant.ServerAccess;

/** The part of the policy that bears on each agent and tool or server, worked out once. */
public final class Grants {
    private static final int CACHED = 50_000;

    private record Key(Agent agent, String subject) {}

    private final PolicyRules rules;
    private final Cache<Key, Access> byTool = newCache();
    private final Cache<Key, ServerAccess> byServer = newCache();

    public Grants(PolicyRules rules) {
        this.rules = rules;
    }

    Access on(Agent agent, CatalogEntry entry) {
        return byTool.get(new Key(agent, entry.id()), key -> rules.access(agent, entry.tool()));
    }

    ServerAccess on(Agent agent, String server) {
        return byServer.get(new Key(agent, server), key -> rules.access(agent, server));
    }

    private static <V> Cache<Key, V> newCache() {
        return Caffeine.newBuilder().maximumSize(CACHED).executor(Runnable::run).build();
    }
}
