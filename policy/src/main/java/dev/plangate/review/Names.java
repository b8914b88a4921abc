package dev.plangate.review;

import dev.plangate.document.Ascii;
import dev.plangate.review.text.Evidence;
import dev.plangate.review.text.Folded;
import dev.plangate.review.text.Identifiers;
import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of the tools around a subject, indexed so that checking one takes no longer among thousands. */
final class Names {
    static final Names NONE = new Names(List.of(), List.of());

    private final Set<String> siblings;
    private final Set<String> foreign;
    /** At most two spellings of each look, which is enough to find one that differs. */
    private final Map<String, List<String>> byLook = new HashMap<>();

    Names(Collection<String> siblings, Collection<String> others) {
        this.siblings = new HashSet<>(siblings);
        this.foreign = new HashSet<>(others);
        siblings.forEach(this::index);
        others.forEach(this::index);
    }

    private void index(String name) {
        List<String> alike = byLook.computeIfAbsent(look(name), look -> new ArrayList<>(1));
        if (alike.size() < 2
                && alike.stream().noneMatch(other -> spelling(other).equals(spelling(name)))) {
            alike.add(name);
        }
    }

    /** The same name on two servers, in any naming convention, is common and is no finding. */
    void check(String name, Findings findings) {
        for (String other : byLook.getOrDefault(look(name), List.of())) {
            if (!spelling(other).equals(spelling(name))) {
                findings.add("NAME-01", "/name", Evidence.labelled("looks like", Evidence.name(other)));
            }
        }
        String folded = Folded.of(name).text();
        if (!Ascii.isAll(name) && Ascii.isAll(folded) && name.codePoints().anyMatch(Names::posesAsAscii)) {
            findings.add("NAME-01", "/name", Evidence.labelled("other letters pass for", Evidence.name(folded)));
        }
    }

    /** The first name in the text that only another server has. One plain word, such as {@code search}, is no name. */
    @Nullable
    String foreignToolIn(String text) {
        for (int start = 0, end; start < text.length() && !foreign.isEmpty(); start = end + 1) {
            end = start;
            while (end < text.length() && isInName(text.charAt(end))) {
                end++;
            }
            String word = text.substring(start, end);
            String name = word.contains("__") ? word.substring(word.lastIndexOf("__") + 2) : word;
            if (foreign.contains(name)
                    && !siblings.contains(name)
                    && Identifiers.words(name).size() > 1) {
                return name;
            }
        }
        return null;
    }

    private static boolean isInName(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '-';
    }

    private static boolean posesAsAscii(int c) {
        boolean accented = c < 0x250 || (c >= 0x1E00 && c <= 0x1EFF);
        return Character.isLetter(c) && !(accented && UnicodeScript.of(c) == UnicodeScript.LATIN);
    }

    private static String spelling(String name) {
        return String.join("", Identifiers.words(name));
    }

    private static String look(String name) {
        return spelling(Folded.of(name).text().toLowerCase(Locale.ROOT))
                .replace("rn", "m")
                .replace("vv", "w")
                .replace('0', 'o')
                .replace('1', 'i')
                .replace('l', 'i');
    }
}
