package dev.plangate.plan;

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
