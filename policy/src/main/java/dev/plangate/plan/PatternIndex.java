package dev.plangate.plan;

import dev.plangate.document.PatternStart;
import dev.plangate.facts.EgressPattern;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Which owners have a pattern that may match a text. One thread fills it, and then many may read it. */
public final class PatternIndex {
    private final Map<String, List<Integer>> exact = new HashMap<>();
    private final Map<String, List<Integer>> prefixes = new HashMap<>();
    private final Map<String, List<Integer>> suffixes = new HashMap<>();
    private final NavigableSet<Integer> prefixLengths = new TreeSet<>();
    private final NavigableSet<Integer> suffixLengths = new TreeSet<>();
    private final BitSet any = new BitSet();

    public void addExact(String text, int owner) {
        exact.computeIfAbsent(text, key -> new ArrayList<>(1)).add(owner);
    }

    public void addPrefix(String text, int owner) {
        prefixes.computeIfAbsent(text, key -> new ArrayList<>(1)).add(owner);
        prefixLengths.add(text.length());
    }

    public void addSuffix(String text, int owner) {
        suffixes.computeIfAbsent(text, key -> new ArrayList<>(1)).add(owner);
        suffixLengths.add(text.length());
    }

    /** For a regular expression that the whole text must match. */
    public void addRegex(String regex, int owner) {
        addPrefix(PatternStart.of(regex), owner);
    }

    /** For texts that are hosts, spelled as in a URL's reading. */
    public void addHosts(EgressPattern pattern, int owner) {
        switch (pattern.kind()) {
            case HOST -> addExact(pattern.host(), owner);
            case SUBDOMAINS -> addSuffix("." + pattern.host(), owner);
            case NETWORK -> addPrefix(sharedOctets(pattern.host()), owner);
            case ANY_PUBLIC -> addAny(owner);
        }
    }

    /** Such as {@code 10.1.} for {@code 10.1.16.0/20}. Nothing for IPv6, where the zeros left out may be anywhere. */
    private static String sharedOctets(String block) {
        int bits = block.contains(":") ? 0 : Integer.parseInt(block.substring(block.indexOf('/') + 1));
        int end = 0;
        for (int octets = Math.min(3, bits / 8); octets > 0; octets--) {
            end = block.indexOf('.', end) + 1;
        }
        return block.substring(0, end);
    }

    /** For a pattern that no look-up can rule out. */
    public void addAny(int owner) {
        any.set(owner);
    }

    public BitSet mayMatch(String text) {
        BitSet owners = new BitSet();
        owners.or(any);
        exact.getOrDefault(text, List.of()).forEach(owners::set);
        for (int length : prefixLengths.headSet(text.length(), true)) {
            prefixes.getOrDefault(text.substring(0, length), List.of()).forEach(owners::set);
        }
        for (int length : suffixLengths.headSet(text.length(), true)) {
            suffixes.getOrDefault(text.substring(text.length() - length), List.of())
                    .forEach(owners::set);
        }
        return owners;
    }
}
