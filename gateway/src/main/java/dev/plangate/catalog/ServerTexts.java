package dev.plangate.catalog;

import dev.plangate.upstream.View;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One server's instructions and prompts, which like its tools may differ by the kind of host. Immutable.
 *
 * @param views oldest first, and none private; each has its entries by the names of their pins
 */
public record ServerTexts(Map<View, Map<String, CatalogEntry>> views) {
    static final ServerTexts NONE = new ServerTexts(Map.of());

    /** Each version that some view has. */
    Stream<CatalogEntry> entries() {
        Map<String, CatalogEntry> byId = new LinkedHashMap<>();
        views.values().forEach(texts -> texts.values().forEach(entry -> byId.putIfAbsent(entry.id(), entry)));
        return byId.values().stream();
    }

    /** Null until the server has listed a prompt of this name to this kind of host. */
    public @Nullable CatalogEntry prompt(@Nullable View view, String name) {
        return of(view).get(PinKind.PROMPT.name(name));
    }

    /**
     * The instructions that a host may be given: none while a change waits. A host is greeted before its own session
     * with the server opens, so the oldest view's stand in where its own are not known.
     *
     * @param pendingToo whether first ones that nobody has approved yet will do
     */
    public @Nullable String instructions(@Nullable View view, boolean pendingToo) {
        return Stream.concat(Stream.of(of(view)), views.values().stream())
                .map(texts -> texts.get(PinKind.INSTRUCTIONS.name("")))
                .filter(Objects::nonNull)
                .findFirst()
                .filter(entry -> entry.status().isServed(pendingToo))
                .map(entry ->
                        entry.tool().definition().json().path("instructions").asString())
                .orElse(null);
    }

    boolean has(View view, PinKind kind) {
        return of(view).values().stream().anyMatch(entry -> entry.kind() == kind);
    }

    /**
     * A text that has changed or gone in this view is dropped from the others, which learn it anew when they are next
     * listed. So an old version does not count as still on offer.
     *
     * @param whole whether these are all that the view has of this kind
     */
    ServerTexts with(View view, PinKind kind, Map<String, CatalogEntry> listed, boolean whole) {
        Map<String, CatalogEntry> own = new LinkedHashMap<>(of(view));
        own.entrySet().removeIf(text -> whole && text.getValue().kind() == kind && !listed.containsKey(text.getKey()));
        own.putAll(listed);
        if (own.equals(of(view))) {
            return this;
        }
        Set<String> kept = ids(own.values());
        Set<String> outdated = ids(of(view).values());
        outdated.removeAll(kept);
        Map<View, Map<String, CatalogEntry>> next = new LinkedHashMap<>(views);
        next.replaceAll((other, texts) -> {
            Map<String, CatalogEntry> rest = new LinkedHashMap<>(texts);
            rest.values().removeIf(entry -> outdated.contains(entry.id()));
            return Collections.unmodifiableMap(rest);
        });
        next.put(view.common(), Collections.unmodifiableMap(own));
        if (next.size() > ServerTools.MOST_COMMON_VIEWS) {
            next.remove(List.copyOf(next.keySet()).get(1));
        }
        return new ServerTexts(Collections.unmodifiableMap(next));
    }

    private Map<String, CatalogEntry> of(@Nullable View view) {
        return view == null ? Map.of() : views.getOrDefault(view.common(), Map.of());
    }

    private static Set<String> ids(Collection<CatalogEntry> entries) {
        return entries.stream().map(CatalogEntry::id).collect(Collectors.toCollection(HashSet::new));
    }
}
