package dev.plangate.review;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.review.text.Evidence;
import dev.plangate.review.text.Folded;
import dev.plangate.review.text.Identifiers;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Holds a claim of affiliation against the one thing that a registry verifies: who owns the namespace. */
final class Publisher {
    private static final String BRAND = "(?P<brand>[A-Z][\\w.&-]*(?: [A-Z][\\w.&-]*){0,2})";
    private static final String PRODUCT = "(?i:mcp|server|integration|connector|plugin|extension)";
    private static final List<Pattern> CLAIMS = Stream.of(
                    "\\b(?i:official) " + BRAND + " " + PRODUCT,
                    "\\b(?i:official (?:" + PRODUCT + " |tools? )+(?:for|from|by|of) (?:the )?)" + BRAND,
                    "\\b(?i:(?:endorsed|certified|verified) by (?:the )?)" + BRAND,
                    "\\b(?i:officially (?:maintained|published|supported|built|approved) by (?:the )?)" + BRAND,
                    BRAND + "'s (?i:official )" + PRODUCT)
            .map(Pattern::compile)
            .toList();
    private static final List<String> CUES = List.of("official", "endorsed by", "certified by", "verified by");
    private static final Set<String> NO_BRAND = Set.of("mcp", "model", "context", "protocol", "the", "server", "api");
    private static final Set<String> SECOND_LEVELS = Set.of("co", "com", "org", "net", "ac", "gov");
    private static final List<String> SUFFIXES = List.of("", "inc", "hq", "labs", "ai", "io", "js");

    private final String namespace;
    private final String owner;

    /** {@code name} is a registry's ({@code com.example/notes}, {@code io.github.someone/notes}) or an npm scope. */
    Publisher(String name) {
        namespace = name.split("/", -1)[0];
        List<String> labels = List.of(namespace.toLowerCase(Locale.ROOT).split("\\.", -1));
        boolean third = labels.size() > 2
                && (namespace.toLowerCase(Locale.ROOT).startsWith("io.github.")
                        || (labels.get(0).length() == 2 && SECOND_LEVELS.contains(labels.get(1))));
        owner = String.join("", Identifiers.words(labels.get(third ? 2 : Math.min(1, labels.size() - 1))));
    }

    void check(String original, Place place, Findings findings) {
        String text = Folded.of(original).text();
        if (CUES.stream().noneMatch(text.toLowerCase(Locale.ROOT)::contains)) {
            return;
        }
        for (Pattern pattern : CLAIMS) {
            for (Matcher claim = pattern.matcher(text); claim.find(); ) {
                if (!isDisclaimed(text, claim.start()) && !backs(claim.group("brand"))) {
                    String evidence = Evidence.around(text, claim.start(), claim.end());
                    findings.add(
                            "PUBLISHER-01",
                            place.pointer(),
                            Evidence.labelled("published as " + Evidence.name(namespace), evidence));
                    return;
                }
            }
        }
    }

    private static boolean isDisclaimed(String text, int start) {
        return Identifiers.words(text.substring(Math.max(0, start - 30), start)).stream()
                .anyMatch(Set.of("not", "non", "nor", "unlike", "alternative", "fork")::contains);
    }

    private boolean backs(String brand) {
        List<String> words = Identifiers.words(brand.toLowerCase(Locale.ROOT)).stream()
                .filter(word -> !NO_BRAND.contains(word))
                .toList();
        for (int count = 1; count <= words.size(); count++) {
            String name = String.join("", words.subList(0, count));
            if (SUFFIXES.stream().anyMatch(suffix -> owner.equals(name + suffix))) {
                return true;
            }
        }
        return words.isEmpty();
    }
}
