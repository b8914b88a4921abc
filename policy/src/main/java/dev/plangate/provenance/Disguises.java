package dev.plangate.provenance;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Undoes what hides a value from comparison but not from a model: percent-encoding, markup inside it, and base64. */
final class Disguises {
    private static final int LONGEST_TAG = 512;
    private static final int SHORTEST_WRAPPED_LINE = 60;
    private static final int LONGEST_PREFIX = 96;
    private static final long[] INLINE_TAGS = Arrays.stream(
                    "a abbr b big cite code del em font i ins kbd mark s samp small span strong sub sup tt u var wbr"
                            .split(" ", -1))
            .mapToLong(Commands::pack)
            .sorted()
            .toArray();
    private static final byte[] SIXES = new byte[256];

    static {
        Arrays.fill(SIXES, (byte) -1);
        String alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        for (int i = 0; i < alphabet.length(); i++) {
            SIXES[alphabet.charAt(i)] = (byte) i;
        }
        SIXES['-'] = 62;
        SIXES['_'] = 63;
    }

    private Disguises() {}

    /** The text with one layer of percent-encoding undone, and without markup that splits a value. */
    static byte[] remove(byte[] text, int end) {
        byte[] out = new byte[end];
        int length = 0;
        int at = 0;
        while (at < end) {
            byte b = text[at];
            int decoded = b == '%' ? Chars.number(text, at + 1, at + 3, end, 16) : -1;
            int joined = length > 0 && (b == '[' || b == '*' || b == '`' || b == '<')
                    ? joinedAfter(out[length - 1], text, at, end)
                    : at;
            // A file's name goes on after a space, too.
            int tagEnd = b == '<' && joined == at ? afterTag(text, at, end) : at;
            if (tagEnd > at && ((length > 0 && out[length - 1] == ' ') || (tagEnd < end && text[tagEnd] == ' '))) {
                joined = tagEnd;
            }
            if (decoded >= 0) {
                out[length++] = (byte) decoded;
                at += 3;
            } else if (joined > at) {
                if (b == '[') {
                    out[length++] = text[at + 1];
                }
                at = joined;
            } else {
                out[length++] = b;
                at++;
            }
        }
        return Arrays.copyOf(out, length);
    }

    /** Where a value goes on, if markup at {@code at} interrupts one; otherwise {@code at}. */
    static int joinedAfter(byte before, byte[] text, int at, int end) {
        if (!isOfValue(before)) {
            return at;
        }
        if (Chars.startsWith(text, at, end, "[.]") || Chars.startsWith(text, at, end, "[@]")) {
            return at + 3;
        }
        int after = at;
        while (after < end && after < at + 2 * LONGEST_TAG) {
            int skipped = text[after] == '*' || text[after] == '`' ? after + 1 : afterTag(text, after, end);
            if (skipped == after) {
                break;
            }
            after = skipped;
        }
        // Markup before a sentence's full stop interrupts nothing.
        boolean stops = after + 1 < end && text[after] == '.' && Chars.isAny(text[after + 1], " \n\"");
        stops |= Chars.startsWith(text, after, end, ".\\n");
        return after < end && isOfValue(text[after]) && !stops ? after : at;
    }

    /** Every stretch of base64 that spells at least {@code shortest} bytes of text, decoded, one to a line. */
    static byte[] base64In(byte[] text, int end, int shortest) {
        int least = (shortest * 4 + 2) / 3;
        ByteArrayOutputStream found = new ByteArrayOutputStream(0);
        int done = 0;
        // Text in base64 all but always has a capital, and prose has few.
        for (int capital; (capital = Eights.find(text, done, end, 'A', 'Z')) < end; ) {
            int start = capital;
            while (start > done && SIXES[text[start - 1] & 0xff] >= 0) {
                start--;
            }
            done = capital;
            while (done < end && SIXES[text[done] & 0xff] >= 0) {
                done++;
            }
            if (done - start >= least) {
                done = decodeRun(text, start, end, shortest, found);
            }
        }
        return found.toByteArray();
    }

    /** In a URL, base64 may begin after any separator. Gives the position after the run. */
    private static int decodeRun(byte[] text, int start, int end, int shortest, ByteArrayOutputStream found) {
        int at = start;
        while (at < end && SIXES[text[at] & 0xff] >= 0) {
            boolean mayBegin = at == start || (at - start < LONGEST_PREFIX && SIXES[text[at - 1] & 0xff] >= 62);
            if (mayBegin && decode(text, at, end, shortest, null) < 0) {
                at = decode(text, at, end, shortest, found);
                found.write('\n');
            } else {
                at++;
            }
        }
        return at;
    }

    /** Gives where the text stops. With no {@code out} it only tries, and gives -1 once it has seen enough. */
    private static int decode(byte[] text, int start, int end, int shortest, @Nullable ByteArrayOutputStream out) {
        int bits = 0;
        int held = 0;
        int decoded = 0;
        int owed = 0;
        int line = start;
        for (int at = start; at < end; at++) {
            int six = SIXES[text[at] & 0xff];
            if (six < 0) {
                boolean wraps = (text[at] == '\n' || text[at] == '\r')
                        && held == 0
                        && (at - line >= SHORTEST_WRAPPED_LINE || at == line);
                if (!wraps) {
                    return at;
                }
                line = at + 1;
                continue;
            }
            bits = (bits << 6) | six;
            held += 6;
            if (held >= 8) {
                held -= 8;
                int b = (bits >> held) & 0xff;
                boolean isText = owed > 0
                        ? (b & 0xc0) == 0x80
                        : (b >= ' ' && b < 0x7f) || (b >= '\t' && b <= '\r') || (b >= 0xc2 && b <= 0xf4);
                if (!isText) {
                    return at;
                }
                owed = owed > 0 ? owed - 1 : b >= 0xf0 ? 3 : b >= 0xe0 ? 2 : b >= 0xc2 ? 1 : 0;
                if (out != null) {
                    out.write(b);
                } else if (++decoded == shortest) {
                    return -1;
                }
            }
        }
        return end;
    }

    private static boolean isOfValue(byte b) {
        return Chars.kind(b) != 0 || b == '/';
    }

    /** The position after an inline tag or a comment; {@code at} if none is there. */
    static int afterTag(byte[] text, int at, int end) {
        if (text[at] != '<') {
            return at;
        }
        int limit = Math.min(end, at + LONGEST_TAG);
        int name = at + (Chars.startsWith(text, at, limit, "</") ? 2 : 1);
        int after = name;
        while (after < limit && after - name < 7 && Chars.isAlphanumeric(text[after])) {
            after++;
        }
        boolean inline = Chars.startsWith(text, name, limit, "!--")
                || (after < limit
                        && Chars.isAny(text[after], " />")
                        && Arrays.binarySearch(INLINE_TAGS, Eights.lower(Eights.rest(text, name, after))) >= 0);
        // Stopping at the next tag keeps a text of unclosed ones from being read many times over.
        int close = inline ? Chars.find(text, name, limit, "<>") : limit;
        return close < limit && text[close] == '>' ? close + 1 : at;
    }
}
