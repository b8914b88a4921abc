package dev.plangate.console.page;

import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The filters of a search as they were typed, by name. */
public record AuditForm(Map<String, String> filters) {
    /** One of the fields that are folded away until they are used. */
    record Extra(String name, String label, String example) {}

    static final List<Extra> EXTRAS = List.of(
            new Extra("until", "Until", "2026-03-01 or 1h"),
            new Extra("run", "Run", ""),
            new Extra("server", "Server", ""),
            new Extra("tool", "Tool", ""),
            new Extra("reason", "Reason code", "path_denied"),
            new Extra("plan", "Plan id", ""),
            new Extra("person", "Person", ""),
            new Extra("id", "Record or approval id", ""));

    String get(String name) {
        return filters.getOrDefault(name, "");
    }

    boolean usesExtras() {
        return filters.containsKey("consequence")
                || EXTRAS.stream().anyMatch(extra -> filters.containsKey(extra.name()));
    }

    /** Labels by value. One that came in a link and is not on offer is kept. */
    Map<String, String> options(String name) {
        Map<String, String> options = new LinkedHashMap<>(Map.of("", "Any"));
        switch (name) {
            case "decision" ->
                Stream.of(Decision.values())
                        .forEach(one ->
                                options.put(one.wireName(), AuditRow.look(one).label()));
            case "consequence" ->
                Stream.of(Consequence.values()).forEach(one -> options.put(WireNames.of(one), Words.of(one)));
            default -> AuditRow.TYPES.forEach(type -> options.put(type, AuditRow.label(type)));
        }
        options.putIfAbsent(get(name), SafeText.visible(get(name)));
        return options;
    }

    /** A query with these filters and one more parameter. It always has a type, since none would mean decisions. */
    String with(String name, Object value) {
        Map<String, String> all = new LinkedHashMap<>(filters);
        all.putIfAbsent("type", "");
        all.put(name, value.toString());
        return all.entrySet().stream()
                .map(filter -> filter.getKey() + "=" + Words.inLink(filter.getValue()))
                .collect(Collectors.joining("&", "?", ""));
    }
}
