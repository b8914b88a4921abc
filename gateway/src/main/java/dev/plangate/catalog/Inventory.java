package dev.plangate.catalog;

import dev.plangate.config.AgentSettings;
import dev.plangate.config.Configuration;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.decision.Agent;
import dev.plangate.grant.Access;
import dev.plangate.grant.Mode;
import dev.plangate.grant.PolicyRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The risk inventory: every tool by its tier, and what each agent holds.
 *
 * @param tools gravest first, then in the servers' order
 */
public record Inventory(List<Item> tools, List<Holding> agents) {
    public static final List<Consequence> GRAVEST_FIRST =
            List.of(Consequence.DELETE, Consequence.SPEND, Consequence.ACT, Consequence.REASON, Consequence.READ);

    /** A tool, and the keys that {@code policy.require_declared} still waits for. */
    public record Item(CatalogEntry entry, List<String> awaitedKeys) {
        public static Item of(CatalogEntry entry, PolicyRules rules) {
            return new Item(entry, rules.awaitedKeys(entry.tool()));
        }

        public Contract contract() {
            return entry.tool().contract();
        }

        /** An approved tool whose contract must still be declared is pending. */
        public ToolStatus status() {
            return entry.status() == ToolStatus.APPROVED && !awaitedKeys.isEmpty()
                    ? ToolStatus.PENDING
                    : entry.status();
        }

        /** As {@code SERVER/TOOL}; outside text. */
        public String name() {
            return entry.tool().server() + "/" + entry.tool().name();
        }
    }

    /** The tools that an agent can call now, each under the gravest tier that its grants let a call have. */
    public record Holding(Agent agent, Map<Consequence, List<Item>> byTier) {
        public List<Item> at(Consequence tier) {
            return byTier.getOrDefault(tier, List.of());
        }
    }

    /**
     * Looks through every grant for each agent and tool, so it belongs on a worker.
     *
     * @param unlisted agents that the configuration does not list, which are all shown
     */
    public static Inventory of(
            Configuration configuration, CatalogSnapshot catalog, Predicate<Agent> shown, Stream<Agent> unlisted) {
        PolicyRules rules = configuration.policy().rules();
        List<Item> tools = catalog.entries()
                .map(entry -> Item.of(entry, rules))
                .sorted(Comparator.comparing((Item item) -> item.contract().consequence())
                        .reversed())
                .toList();
        return new Inventory(
                tools,
                Stream.concat(
                                configuration.agents().values().stream()
                                        .map(AgentSettings::agent)
                                        .filter(shown),
                                unlisted)
                        .map(agent -> holdingOf(agent, tools, rules))
                        .toList());
    }

    /** The tools whose gravest tier this is. */
    public List<Item> at(Consequence tier) {
        return tools.stream()
                .filter(item -> item.contract().consequence() == tier)
                .toList();
    }

    private static Holding holdingOf(Agent agent, List<Item> tools, PolicyRules rules) {
        Map<Consequence, List<Item>> byTier = new EnumMap<>(Consequence.class);
        for (Item item : tools) {
            boolean usable = item.status() == ToolStatus.APPROVED
                    || (item.status() == ToolStatus.PENDING && rules.mode() == Mode.OBSERVE);
            if (usable) {
                Access access = rules.access(agent, item.entry().tool());
                access.gravestTier()
                        .ifPresent(tier -> byTier.computeIfAbsent(tier, unused -> new ArrayList<>())
                                .add(item));
            }
        }
        return new Holding(agent, byTier);
    }
}
