package dev.plangate.grant;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.facts.Call;
import dev.plangate.grant.Budget.Measure;
import dev.plangate.grant.Budget.Per;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A budget as it is written, with the calls that it applies to. */
record BudgetEntry(
        Budget budget,
        List<Selector> to,
        List<ServerPattern> tools,
        List<Consequence> tiers,
        List<ServerPattern> resources) {
    private static final List<String> KEYS = List.of(
            "name",
            "to",
            "tools",
            "consequence",
            "resources",
            "per",
            "window",
            "calls",
            "amount",
            "result_bytes",
            "max_runs");
    private static final String GROUP = "group:";
    private static final int LONGEST_NAME = 100;
    private static final int MOST_DIGITS = 40;
    private static final int USUAL_RUNS = 1_000;
    private static final int MOST_RUNS = 10_000;

    static BudgetEntry read(Field entry, ToLongFunction<Field> size) {
        entry.allowOnly(KEYS);
        String name = name(entry.get("name"));
        List<Selector> to = someOf(entry.get("to"), selector -> Selector.read(selector, "agent"));
        if (to.isEmpty()) {
            throw entry.get("to").error("expected at least one of agent:NAME, group:NAME or \"*\"");
        }
        Set<Per> per = per(entry.get("per"), to);
        Field maxRuns = entry.get("max_runs");
        if (maxRuns.isPresent() && !per.contains(Per.RUN)) {
            throw maxRuns.error("this goes only with per: run");
        }
        Duration window = entry.get("window").duration();
        if (window.isZero()) {
            throw entry.get("window").error("must be longer than zero");
        }
        int runs = maxRuns.or(USUAL_RUNS, most -> (int) most.integer(1, MOST_RUNS));
        Budget budget = new Budget(name, entry.path(), per, window, limits(entry, size), runs);

        List<ServerPattern> tools = someOf(entry.get("tools"), BudgetEntry::pattern);
        List<Consequence> tiers = someOf(entry.get("consequence"), tier -> tier.choice(Consequence.class));
        List<ServerPattern> resources = someOf(entry.get("resources"), BudgetEntry::allResources);
        List<ServerPattern> everything = List.of(new ServerPattern(entry, Glob.ofText("*"), Glob.ofText("*")));
        boolean namesNoTool = tools.isEmpty() && tiers.isEmpty();
        if (namesNoTool && !resources.isEmpty() && budget.limits(Measure.AMOUNT)) {
            throw entry.get("amount").error("a resource read has no amount; name the tools too");
        }
        return new BudgetEntry(
                budget,
                to,
                tools.isEmpty() && (resources.isEmpty() || !tiers.isEmpty()) ? everything : tools,
                tiers,
                namesNoTool && resources.isEmpty() ? everything : resources);
    }

    boolean covers(Agent agent, Call call) {
        Tool tool = call.tool();
        return isFor(agent)
                && (tiers.isEmpty() || tiers.contains(call.consequence()))
                && tools.stream().anyMatch(pattern -> pattern.matches(agent, tool.server(), tool.name()));
    }

    boolean coversResources(Agent agent, String server) {
        return isFor(agent) && resources.stream().anyMatch(pattern -> pattern.namesServer(agent, server));
    }

    /** One, except for an agent in several of the budget's groups, which is charged to each. */
    List<BudgetHolder> holders(Agent agent, @Nullable String run, String tool) {
        Set<Per> per = budget.per();
        String ofTool = per.contains(Per.TOOL) ? tool : "";
        if (per.contains(Per.GROUP)) {
            return to.stream()
                    .map(Selector::text)
                    .distinct()
                    .filter(agent::isNamedBy)
                    .map(group -> new BudgetHolder("", group.substring(GROUP.length()), "", ofTool))
                    .toList();
        }
        boolean byRun = per.contains(Per.RUN);
        return List.of(new BudgetHolder(
                byRun || per.contains(Per.AGENT) ? agent.name() : "", "", byRun && run != null ? run : "", ofTool));
    }

    boolean isFor(Agent agent) {
        return Selector.anyNames(to, agent);
    }

    private static String name(Field field) {
        String name = field.text();
        if (name.isBlank() || name.length() > LONGEST_NAME || !name.equals(SafeText.visible(name.strip()))) {
            throw field.error("a name has 1 to " + LONGEST_NAME + " visible characters, with no space at either end");
        }
        return name;
    }

    private static Set<Per> per(Field field, List<Selector> to) {
        List<Per> named = someOf(field, one -> one.choice(Per.class));
        Set<Per> per = named.isEmpty() ? EnumSet.of(Per.AGENT) : EnumSet.copyOf(named);
        if (per.stream().filter(one -> one != Per.TOOL).count() > 1) {
            throw field.error("choose one of agent, group, run and all; tool may go with it");
        }
        for (Selector selector : to) {
            if (per.contains(Per.GROUP) && !selector.text().startsWith(GROUP)) {
                throw selector.place().error("per: group needs group:NAME here; for one shared count, use per: all");
            }
        }
        return Collections.unmodifiableSet(per);
    }

    private static Map<Measure, BigDecimal> limits(Field entry, ToLongFunction<Field> size) {
        Map<Measure, BigDecimal> limits = new EnumMap<>(Measure.class);
        for (Measure measure : Measure.values()) {
            Field limit = entry.get(WireNames.of(measure));
            // A key with no value is an error too: its writer counts on a limit.
            if (!limit.node().isMissingNode()) {
                limits.put(
                        measure,
                        switch (measure) {
                            case CALLS -> BigDecimal.valueOf(limit.integer(1, Integer.MAX_VALUE));
                            case AMOUNT -> amount(limit);
                            case RESULT_BYTES -> BigDecimal.valueOf(size.applyAsLong(limit));
                        });
            }
        }
        if (limits.isEmpty()) {
            throw entry.error("a budget needs a limit: calls, amount or result_bytes");
        }
        return Collections.unmodifiableMap(limits);
    }

    private static BigDecimal amount(Field field) {
        BigDecimal amount = field.number();
        if (amount.signum() <= 0
                || Math.abs((long) amount.scale()) > MOST_DIGITS
                || amount.precision() - amount.scale() > MOST_DIGITS) {
            throw field.error(
                    "expected a number above zero, with at most " + MOST_DIGITS + " digits on each side of the point");
        }
        return amount;
    }

    /** An agent with no owner would match no pattern that has one, and so go uncounted. */
    private static ServerPattern pattern(Field field) {
        for (Placeholder optional : List.of(Placeholder.OWNER, Placeholder.SUBJECT)) {
            if (field.text().contains(optional.spelling())) {
                throw field.error(optional.spelling() + " cannot be used in a budget");
            }
        }
        return ServerPattern.read(field);
    }

    private static ServerPattern allResources(Field field) {
        ServerPattern pattern = pattern(field);
        if (!field.text().equals("*")
                && !field.text().substring(field.text().indexOf('/')).equals("/*")) {
            throw field.error(
                    "write SERVER/*: a URI has many spellings, so a budget counts all of a server's resources");
        }
        return pattern;
    }

    private static <T> List<T> someOf(Field field, Function<Field, T> read) {
        if (field.isPresent() && field.items().isEmpty()) {
            throw field.error("an empty list would count nothing; name at least one");
        }
        return field.list(read);
    }
}
