package dev.plangate.catalog;

import dev.plangate.contract.Contracts;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Plurals;
import dev.plangate.document.SafeText;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what one server offers into entries, by its pins. It belongs to the catalog's thread. */
final class Entries {
    private static final Logger LOG = LoggerFactory.getLogger(Entries.class);
    private static final int MANY = 200;

    private Entries() {}

    /** A long list goes to all cores, since hosts wait for a server's first one. */
    static <T> Stream<T> spread(List<T> items) {
        return items.size() >= MANY ? items.parallelStream() : items.stream();
    }

    /** A tool cannot take the name of another kind's pin. */
    static List<ToolDefinition> withFreeNames(String server, List<ToolDefinition> tools) {
        List<ToolDefinition> free = tools.stream()
                .filter(tool -> PinKind.of(tool.name()) == PinKind.TOOL)
                .toList();
        if (free.size() < tools.size()) {
            LOG.warn(
                    "Server {}: tools named @instructions or @prompt/... are left out; those names are reserved",
                    server);
        }
        return free;
    }

    /** Notes the list in the store first. A version that has not changed keeps its entry, and so its compiled schema. */
    static Map<String, CatalogEntry> of(
            PinKind kind, List<ToolDefinition> offered, boolean newView, ServerTools before, ServerPins pins) {
        Judge judge = pins.judge();
        DeclaredContracts declared = judge.server().contracts();
        Map<String, CatalogEntry> known = new HashMap<>();
        (kind == PinKind.TOOL ? before.entries() : before.texts().entries())
                .filter(entry -> entry.kind() == kind)
                .forEach(entry -> known.put(entry.tool().definition().digest(), entry));
        Function<ToolDefinition, Tool> describe = kind == PinKind.TOOL
                ? Contracts.forServer(before.server(), declared, offered)::tool
                : text -> judge.screen().tool(text, declared);
        List<Tool> tools = spread(offered)
                .map(definition -> Optional.ofNullable(known.get(definition.digest()))
                        .map(CatalogEntry::tool)
                        .orElseGet(() -> describe.apply(definition)))
                .toList();
        pins.see(kind, tools, newView);
        Map<String, CatalogEntry> entries = new LinkedHashMap<>();
        spread(tools)
                .map(tool -> judge.entry(
                        tool, pins.of(tool.name()), known.get(tool.definition().digest())))
                .toList()
                .forEach(entry -> entries.put(entry.tool().name(), entry));
        return Collections.unmodifiableMap(entries);
    }

    /** The same offers, as this judge sees them. It writes nothing. */
    static ServerTools restated(ServerTools offered, ServerPins pins, Judge judge) {
        DeclaredContracts declared = judge.server().contracts();
        Contracts redeclared = declared.equals(pins.judge().server().contracts())
                ? null
                : Contracts.forServer(
                        offered.server(),
                        declared,
                        offered.entries()
                                .map(entry -> entry.tool().definition())
                                .toList());
        return offered.map(entry -> {
            Tool tool = redeclared == null || entry.kind() != PinKind.TOOL
                    ? entry.tool()
                    : redeclared.tool(entry.tool().definition());
            return judge.entry(tool, pins.of(tool.name()), entry);
        });
    }

    /** Tells the log what waits, and what is amiss with the contracts. */
    static void report(ServerTools listed, DeclaredContracts contracts) {
        List<Tool> tools = listed.entries().map(CatalogEntry::tool).toList();
        long waiting =
                listed.entries().filter(entry -> entry.status().awaitsPerson()).count();
        LOG.info(
                "Server {} offers {}{}",
                listed.server(),
                Plurals.counted(tools.size(), "tool"),
                waiting == 0 ? "" : "; " + waiting + " waiting for an admin (see `plangate tools list`)");
        contracts.warnings(tools).forEach(warning -> LOG.warn("servers.{}.tools: {}", listed.server(), warning));
        warnOf(
                listed,
                entry -> !entry.tool().contract().notes().isEmpty(),
                "these contracts are uncertain (see `plangate tools list`)");
        warnOf(
                listed,
                entry -> entry.status() == ToolStatus.BLOCKED,
                "review blocks these (see `plangate tools diff`)");
        warnOf(
                listed,
                entry -> entry.standing().needsTwo(),
                "these changes need two admins (see `plangate tools diff`)");
    }

    private static void warnOf(ServerTools listed, Predicate<CatalogEntry> test, String what) {
        String names = listed.everything()
                .filter(test)
                .map(entry -> entry.tool().name())
                .distinct()
                .collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            LOG.warn("servers.{}.tools: {}: {}", listed.server(), what, SafeText.excerpt(names));
        }
    }
}
