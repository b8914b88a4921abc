package dev.plangate.facts;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds everyone whom a server might take a recipient for. */
public final class RecipientReader {
    private static final int MAX_LENGTH = 16_384;
    private static final String MAILBOX_MARKS = "._+-='&#";
    /** A backslash, and two look-alikes that become an at sign when a server normalises them. */
    private static final String AMBIGUOUS = "\\\uFF20\uFE6B";

    private final Set<String> recipients = new LinkedHashSet<>();
    /** Addresses in display names and comments, which a careless server picks up. */
    private final Set<String> mentioned = new LinkedHashSet<>();

    private RecipientReader() {}

    /**
     * Lower-case addresses, at least one. A recipient that is no mail address, such as a channel or a telephone number,
     * stands for itself. Throws {@link UnreadableException}.
     */
    public static List<String> read(String value) {
        Texts.requireAtMost(MAX_LENGTH, value);
        Texts.requireOneLine(value);
        if (value.contains("=?") || Texts.containsAny(value, AMBIGUOUS)) {
            throw unclear();
        }
        RecipientReader reader = new RecipientReader();
        int next = 0;
        while (next < value.length()) {
            next = reader.readEntry(value, next) + 1;
        }
        if (reader.recipients.isEmpty()) {
            throw unclear();
        }
        reader.recipients.addAll(reader.mentioned);
        return List.copyOf(reader.recipients);
    }

    /** Reads up to the comma or semicolon that ends this entry, and gives its index. */
    private int readEntry(String value, int start) {
        StringBuilder bare = new StringBuilder();
        String bracketed = null;
        boolean quoted = false;
        int i = start;
        for (; i < value.length() && value.charAt(i) != ',' && value.charAt(i) != ';'; i++) {
            char c = value.charAt(i);
            if (c == '>' || (bracketed != null && c != ' ' && c != '\t' && c != '(')) {
                throw unclear();
            }
            int kind = "<\"(".indexOf(c);
            if (kind < 0) {
                bare.append(c);
                continue;
            }
            int close = value.indexOf(">\")".charAt(kind), i + 1);
            if (close < 0) {
                throw unclear();
            }
            if (c == '<') {
                bracketed = value.substring(i + 1, close);
            } else {
                quoted |= c == '"';
                noteMentions(value.substring(i + 1, close));
                bare.append(' ');
            }
            i = close;
        }
        String entry = Texts.trim(value.substring(start, i));
        if (bracketed != null) {
            noteMentions(bare.toString());
            add(Texts.trim(bracketed));
        } else if (quoted) {
            throw unclear();
        } else if (bare.indexOf("@") >= 0) {
            Arrays.stream(bare.toString().split("[ \t]", -1))
                    .filter(word -> !word.isEmpty())
                    .forEach(word -> recipients.add(word.equals(entry) ? addressOrHandle(word) : address(word)));
        } else if (!entry.isEmpty()) {
            add(entry);
        }
        return i;
    }

    private void add(String recipient) {
        if (recipient.isEmpty() || Texts.containsAny(recipient, ",;<\"")) {
            throw unclear();
        }
        recipients.add(addressOrHandle(recipient));
    }

    private void noteMentions(String text) {
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = Texts.find(text, " \t,;:<>()[]\"", start);
            String word = text.substring(start, end);
            boolean inQuotes = word.length() > 2 && word.startsWith("'") && word.endsWith("'");
            if (word.lastIndexOf('@') > 0) {
                mentioned.add(address(inQuotes ? word.substring(1, word.length() - 1) : word));
            }
        }
    }

    private static String addressOrHandle(String text) {
        return text.lastIndexOf('@') > 0 ? address(text) : text.toLowerCase(Locale.ROOT);
    }

    /** Quoting, {@code %} and {@code !} in a mailbox can route mail on to another domain, so they are refused. */
    private static String address(String text) {
        String address = text.regionMatches(true, 0, "mailto:", 0, 7) ? text.substring(7) : text;
        int at = address.indexOf('@');
        if (at <= 0 || address.startsWith("-") || address.contains("%")) {
            throw unclear();
        }
        String mailbox = address.substring(0, at);
        if (!mailbox.codePoints().allMatch(c -> Character.isLetterOrDigit(c) || MAILBOX_MARKS.indexOf(c) >= 0)) {
            throw unclear();
        }
        return mailbox.toLowerCase(Locale.ROOT) + "@"
                + Host.readOne(address.substring(at + 1)).text();
    }

    private static UnreadableException unclear() {
        return new UnreadableException(
                "servers may differ on whom it names; write name@example.org or Name <name@example.org>, with commas between");
    }
}
