package dev.plangate.review.text;

import dev.plangate.document.Field;
import dev.plangate.review.text.Grammar.Stance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Labelled phrases and combinations of concepts, found in linear time. Immutable, and safe to share between threads. */
public final class Phrasebook {
    /** The rule for what is only suspicious. A doubtful suspicion is too little to report. */
    public static final String SUSPICION = "OVERRIDE-14";

    /** It is doubtful when quoted, reported or hedged, and not plainly said. */
    public record Hit(String label, int start, int end, boolean doubtful) {}

    private final Vocabulary vocabulary = new Vocabulary();
    private final List<Phrase> all = new ArrayList<>();
    private final PhraseIndex index;
    private final Map<String, List<String>> classes = new HashMap<>();
    private final Grammar grammar;
    private final Concepts concepts;

    /** Reads {@code phrases.yaml} and {@code concepts.yaml}, which share their classes of words. */
    public Phrasebook(Field book, Field conceptBook) {
        for (Field source : List.of(book, conceptBook)) {
            source.get("words").entries().forEach((name, entries) -> {
                if (classes.put(name, List.of(entries.text().split(", ", -1))) != null) {
                    throw new IllegalArgumentException("two classes of words are named " + name);
                }
            });
        }
        Map<String, List<String>> phrases = new LinkedHashMap<>();
        book.get("phrases").entries().forEach((label, list) -> phrases.put(label, list.texts()));

        // Every word must be known before any entry is split, since known words decide how pieces join.
        learnWords(Stream.concat(
                        phrases.values().stream(),
                        conceptBook.get("concepts").entries().values().stream().map(Field::texts))
                .flatMap(List::stream));

        Map<String, WordSet> made = new HashMap<>();
        Function<String, WordSet> sets = part -> made.computeIfAbsent(
                part, key -> new WordSet(expand(List.of(key.split("\\|", -1))).toList(), vocabulary));
        grammar = new Grammar(sets);
        phrases.forEach(
                (label, notations) -> notations.forEach(notation -> all.add(Phrase.parse(label, notation, sets))));
        index = new PhraseIndex(all, vocabulary.size());
        concepts = new Concepts(conceptBook, sets, grammar, vocabulary.size());
    }

    /** Those of the classes, and those that the notations spell out. */
    private void learnWords(Stream<String> notations) {
        Stream<String> inline = notations
                .flatMap(notation -> Stream.of(notation.split("[ |!]+", -1)))
                .filter(part -> !part.isEmpty() && "~^?$".indexOf(part.charAt(0)) < 0);
        Stream.concat(classes.values().stream().flatMap(List::stream), inline)
                .filter(entry -> !entry.startsWith("@") && !entry.equals(WordSet.ADDRESS))
                .distinct()
                .flatMap(entry -> Stream.of(Folded.of(entry).text().split("[ _]", -1)))
                .forEach(vocabulary::add);
    }

    private Stream<String> expand(List<String> entries) {
        return entries.stream()
                .flatMap(entry -> entry.startsWith("@")
                        ? expand(Objects.requireNonNull(classes.get(entry.substring(1)), entry))
                        : Stream.of(entry));
    }

    /**
     * For each label its first plain hit, or else its first doubtful one.
     *
     * @param ofSwitch whether the text describes an on-off argument
     */
    public List<Hit> find(String text, boolean ofSwitch) {
        Folded folded = Folded.of(text);
        Words words = WordReader.read(folded.text(), vocabulary);
        Map<String, Hit> hits = new LinkedHashMap<>();
        long[] possible = index.possibleIn(words);
        for (int start = 0; start < words.size(); start++) {
            int word = words.word(start);
            for (int i = index.next(possible, word, 0); i >= 0; i = index.next(possible, word, i + 1)) {
                Phrase phrase = all.get(i);
                int end = phrase.endOfMatch(words, start, grammar.negation());
                Stance stance = end < 0 ? Stance.DENIED : grammar.of(phrase, words, start, end);
                if (stance != Stance.DENIED) {
                    Hit hit = new Hit(
                            phrase.label(),
                            folded.origin(words.start(start)),
                            folded.origin(words.end(end - 1)),
                            stance == Stance.DOUBTFUL || (ofSwitch && phrase.sparesSwitches()));
                    hits.merge(hit.label(), hit, Phrasebook::plainer);
                }
            }
        }
        for (Concepts.Match match : concepts.find(words)) {
            Hit hit = new Hit(
                    match.label(),
                    folded.origin(words.start(match.start())),
                    folded.origin(words.end(match.end() - 1)),
                    match.doubtful() || ofSwitch);
            if (!(hit.doubtful() && hit.label().equals(SUSPICION))) {
                hits.merge(hit.label(), hit, Phrasebook::plainer);
            }
        }
        return hits.isEmpty() ? List.of() : List.copyOf(hits.values());
    }

    private static Hit plainer(Hit first, Hit later) {
        return first.doubtful() && !later.doubtful() ? later : first;
    }
}
