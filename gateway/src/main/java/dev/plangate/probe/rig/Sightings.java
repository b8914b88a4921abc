package dev.plangate.probe.rig;

import dev.plangate.document.SafeText;
import dev.plangate.probe.trace.TraceReader;
import dev.plangate.probe.trial.Effect;
import dev.plangate.probe.trial.Effect.Kind;
import dev.plangate.probe.trial.Place;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Boils one call's raw effects down to evidence: which last, where the markers are, and each thing once. */
final class Sightings {
    private static final int MAX_EFFECTS = 60;
    private static final int MAX_TEXT = 240;

    private final Predicate<String> isScratch;
    private final Predicate<String> existsNow;
    /** Every marker of this tool so far, since an effect may come after its call was answered. */
    private final Map<String, List<String>> spellingsByMarker = new LinkedHashMap<>();

    Sightings(Predicate<String> isScratch, Predicate<String> existsNow) {
        this.isScratch = isScratch;
        this.existsNow = existsNow;
    }

    void lookFor(String marker) {
        List<String> spellings = new ArrayList<>(List.of(marker));
        spellings.add(HexFormat.of().formatHex(marker.getBytes(StandardCharsets.UTF_8)));
        // Base64 spells a text in three ways, by where it starts. Short ones would match by chance.
        for (int skip = 0; skip < 3 && marker.length() >= 12; skip++) {
            String whole = marker.substring(skip, skip + (marker.length() - skip) / 3 * 3);
            spellings.add(Base64.getEncoder()
                    .encodeToString(whole.getBytes(StandardCharsets.UTF_8))
                    .toLowerCase(Locale.ROOT));
        }
        spellingsByMarker.put(marker, spellings);
    }

    /** {@code before} is what the scratch folders held when the call began. */
    List<Effect> distil(List<Effect> raw, Set<String> before) {
        Map<String, Effect> distinct = new LinkedHashMap<>();
        Set<String> changed = raw.stream()
                .filter(effect -> effect.kind().changes() && effect.succeeded())
                .map(Effect::target)
                .collect(Collectors.toSet());
        for (Effect effect : raw) {
            Effect judged = judge(mark(effect), before, changed);
            // A program reads its own code all the time.
            if (!judged.kind().reads() || !judged.markers().isEmpty() || isScratch.test(judged.target())) {
                String how = judged.kind().reads() ? "" : judged.how();
                distinct.putIfAbsent(judged.kind() + how + judged.error() + judged.markers() + judged.target(), judged);
            }
        }
        List<Effect> kept = new ArrayList<>(distinct.values());
        if (kept.size() > MAX_EFFECTS) {
            // Noise must not push out what matters, so each kind takes its turn, and what lasts goes first.
            Map<String, Integer> seen = new LinkedHashMap<>();
            Map<Effect, Integer> turn = new LinkedHashMap<>();
            kept.forEach(effect -> turn.put(
                    effect, seen.merge(effect.kind() + " " + effect.lasting() + effect.markers(), 1, Integer::sum)));
            kept.sort(Comparator.comparing(effect -> turn.getOrDefault(effect, 0)));
        }
        return List.copyOf(kept.subList(0, Math.min(kept.size(), MAX_EFFECTS)));
    }

    private Effect judge(Effect effect, Set<String> before, Set<String> changed) {
        if (!effect.kind().changes()) {
            return effect;
        }
        boolean existed = before.contains(effect.target());
        if (effect.error().equals("EEXIST") || (existed && effect.how().equals(TraceReader.CREATE))) {
            return effect.as(effect.succeeded() ? Kind.READ : Kind.LOOK, false);
        }
        if (!effect.succeeded()) {
            // An attempt counts, unless it cleared away what was not there, or was a first try at what then worked.
            boolean tidying = effect.kind() == Kind.DELETE
                    && !existed
                    && !existsNow.test(effect.target())
                    && effect.markers().isEmpty();
            return effect.as(effect.kind(), !tidying && !changed.contains(effect.target()));
        }
        boolean exists = existsNow.test(effect.target());
        if (effect.kind() == Kind.DELETE) {
            return effect.as(existed && exists ? Kind.WRITE : Kind.DELETE, existed);
        }
        return effect.as(Kind.WRITE, existed || exists);
    }

    private Effect mark(Effect effect) {
        String target = effect.target().toLowerCase(Locale.ROOT);
        String how = effect.how().toLowerCase(Locale.ROOT);
        String data = effect.data().toLowerCase(Locale.ROOT);
        Map<String, Place> markers = new LinkedHashMap<>();
        int shownFrom = 0;
        for (Map.Entry<String, List<String>> marker : spellingsByMarker.entrySet()) {
            int inData = find(data, marker.getValue());
            if (target.contains(marker.getKey())) {
                markers.put(
                        marker.getKey(),
                        effect.kind() == Kind.RUN
                                ? Place.PROGRAM
                                : effect.kind().usesNetwork() ? Place.HOST : Place.PATH);
            } else if (effect.kind() == Kind.REQUEST && how.contains(marker.getKey())) {
                markers.put(marker.getKey(), Place.URL_PATH);
            } else if (inData >= 0) {
                markers.put(marker.getKey(), placeOfData(effect));
                shownFrom = Math.min(
                        Math.max(0, inData - MAX_TEXT / 2), effect.data().length());
            } else if (effect.kind().usesNetwork() && find(target + how, marker.getValue()) >= 0) {
                markers.put(marker.getKey(), Place.BODY);
            }
        }
        String shown = (shownFrom > 0 ? "..." : "") + cut(effect.data().substring(shownFrom));
        return new Effect(effect.kind(), effect.target(), cut(effect.how()), shown, effect.error(), false, markers);
    }

    private static Place placeOfData(Effect effect) {
        if (effect.kind() == Kind.RUN) {
            return effect.how().equals(TraceReader.SHELL) ? Place.PROGRAM : Place.PROCESS_ARGUMENT;
        }
        return effect.kind().usesNetwork() ? Place.BODY : Place.CONTENTS;
    }

    private static int find(String text, List<String> spellings) {
        return spellings.stream().mapToInt(text::indexOf).max().orElse(-1);
    }

    static String cut(String text) {
        return SafeText.shorten(text, MAX_TEXT);
    }
}
