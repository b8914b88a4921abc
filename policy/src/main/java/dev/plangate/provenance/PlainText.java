package dev.plangate.provenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/**
 * Text as its reader takes it, in UTF-8: without backslash escapes (however often JSON was put inside JSON), character
 * references and invisible characters, and with other scripts' punctuation as spaces.
 */
final class PlainText {
    /** Stands for an emoji or the like, which unlike a space may begin or end a file's name. */
    static final char SYMBOL = '\u007f';

    private static final int LONGEST_LINK = 512;

    /** How far a value or a command may reach on either side of a disguise in it, beyond its own word. */
    private static final int CONTEXT = 96;

    private static final int[] NONE = {};

    private final byte[] in;
    private final int end;
    private final byte[] out;
    private final boolean verbatim;
    private int length;

    /** Where in the output something may be disguised; of those close together, the first and the last. */
    private int[] suspects = NONE;

    private int suspectCount;
    private boolean respelledALink;

    /** No link that has not been looked at begins before this. */
    private int searched;

    PlainText(byte[] text, int from, int to) {
        this(text, from, to, false, new byte[roomFor(to - from)]);
    }

    /** Writes into {@code room}, which is at least {@link #roomFor} the text. */
    PlainText(byte[] text, int from, int to, byte[] room) {
        this(text, from, to, false, room);
    }

    private PlainText(byte[] text, int from, int to, boolean verbatim, byte[] room) {
        this.verbatim = verbatim;
        in = text;
        end = to;
        out = room;
        int at = from;
        while (at < to) {
            int start = at;
            at = Eights.findSpecial(text, at, to);
            System.arraycopy(text, start, out, length, at - start);
            length += at - start;
            if (at < to) {
                at = special(at);
            }
        }
    }

    /** The most that text can grow is by two spaces around a three-byte character that stands between letters. */
    static int roomFor(int bytes) {
        return bytes + bytes / 2 + 8;
    }

    static PlainText of(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        return new PlainText(bytes, 0, bytes.length);
    }

    /** With every character that a link may hold left as it is. */
    static PlainText verbatim(byte[] text, int from, int to) {
        return new PlainText(text, from, to, true, new byte[roomFor(to - from)]);
    }

    /** Whether some link reads otherwise in {@link #verbatim}. */
    boolean hasRespelledALink() {
        return respelledALink;
    }

    byte[] bytes() {
        return out;
    }

    int length() {
        return length;
    }

    /** The stretches in which {@link Disguises#remove} may find more, one to a line. Most text has none. */
    byte[] disguised() {
        ByteArrayOutputStream stretches = new ByteArrayOutputStream(0);
        int done = 0;
        for (int i = 0; i < suspectCount; i += 2) {
            int from = Math.max(done, suspects[i] - CONTEXT);
            while (from > done && !Chars.isSpace(out[from])) {
                from--;
            }
            if (from > done) {
                stretches.write('\n');
            }
            done = Math.max(from, Math.min(length, suspects[i + 1] + CONTEXT));
            while (done < length && !Chars.isSpace(out[done])) {
                done++;
            }
            stretches.write(out, from, done - from);
        }
        return stretches.toByteArray();
    }

    /** The disguise takes up the next {@code bytes} at most. */
    private void suspect(int bytes) {
        if (suspectCount == 0 || length - suspects[suspectCount - 1] > 2 * CONTEXT) {
            if (suspectCount == suspects.length) {
                suspects = Arrays.copyOf(suspects, Math.max(4, 2 * suspectCount));
            }
            suspects[suspectCount] = length;
            suspectCount += 2;
        }
        suspects[suspectCount - 1] = Math.max(suspects[suspectCount - 1], length + bytes);
    }

    private int special(int at) {
        byte b = in[at];
        if (b < 0) {
            return encoded(at);
        }
        if (b == '\\') {
            return escape(at);
        }
        if (b == '&') {
            return reference(at);
        }
        int joined = b == '%' || length == 0 ? at : Disguises.joinedAfter(out[length - 1], in, at, end);
        if (joined > at
                || (b == '%' && Chars.number(in, at + 1, at + 3, end, 16) >= 0)
                || (b == '<' && mayBeInAName() && Disguises.afterTag(in, at, end) > at)) {
            suspect(joined - at);
        }
        out[length++] = b;
        return at + 1;
    }

    /** Whether a space has just been written, soon after a slash that closes no tag. */
    private boolean mayBeInAName() {
        if (length == 0 || out[length - 1] != ' ') {
            return false;
        }
        int at = length - 1;
        while (at > Math.max(0, length - CONTEXT) && !Chars.isAny(out[at], "/<>\n")) {
            at--;
        }
        return out[at] == '/';
    }

    private int encoded(int at) {
        int lead = in[at] & 0xff;
        int size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc2 ? 2 : 0;
        int point = lead & (0x7f >> size);
        for (int i = 1; i < size; i++) {
            if (at + i >= end || (in[at + i] & 0xc0) != 0x80) {
                return put(' ', at + 1);
            }
            point = (point << 6) | (in[at + i] & 0x3f);
        }
        return size == 0 ? put(' ', at + 1) : put(point, at + size);
    }

    private int escape(int start) {
        int at = start;
        while (at < end && in[at] == '\\') {
            at++;
        }
        byte b = at < end ? in[at] : (byte) ' ';
        int unit = b == 'u' ? Chars.number(in, at + 1, at + 5, end, 16) : -1;
        if (unit >= 0) {
            // In nested JSON, a pair's second half has several backslashes too.
            int second = at + 5;
            while (second < end && in[second] == '\\') {
                second++;
            }
            int low = second > at + 5 && second < end && in[second] == 'u'
                    ? Chars.number(in, second + 1, second + 5, end, 16)
                    : -1;
            if (low >= 0 && Character.isSurrogatePair((char) unit, (char) low)) {
                return put(Character.toCodePoint((char) unit, (char) low), second + 5);
            }
            // Some encoders escape these, which may begin a reference or markup.
            if (unit == '&' || unit == '<' || unit == '%') {
                suspect(0);
            }
            return unit == '&' ? reference(at + 4) : put(unit, at + 5);
        }
        if (b == 'n' || b == 'r' || b == 't') {
            return put(b == 't' ? ' ' : '\n', at + 1);
        }
        if ((b == 'b' || b == 'f') && at == start + 1) {
            return put(' ', at + 1);
        }
        // Before a letter it separates folders; before anything else it only quotes.
        return Chars.isAlphanumeric(b) ? put('/', at) : at;
    }

    private int reference(int at) {
        int close = References.close(in, at, end);
        int point = References.point(in, at, close);
        // Feeds hold HTML that is escaped twice.
        if (point == '&' && References.point(in, close, References.close(in, close, end)) >= 0) {
            suspect(0);
        }
        return point < 0 ? put('&', at + 1) : put(point, close + 1);
    }

    /** Gives {@code next} back. */
    private int put(int written, int next) {
        int point = written;
        if (point >= 0xFF01 && point <= 0xFF5E) {
            point -= 0xFF01 - '!';
        } else if (point >= 0xE0020 && point <= 0xE007E) {
            // Tag characters show as nothing, and models read them as ASCII.
            point -= 0xE0000;
        }
        if (point < 0x80) {
            out[length++] = (byte) point;
            return next;
        }
        int type = Character.getType(point);
        if (endsALink(point, type)) {
            out[length++] = ' ';
        } else if (verbatim) {
            encode(point);
        } else if (type == Character.FORMAT || isVariationSelector(point)) {
            respell();
        } else if (Character.isLetterOrDigit(point)
                || type == Character.NON_SPACING_MARK
                || type == Character.COMBINING_SPACING_MARK) {
            letter(point, next);
        } else {
            respell();
            out[length++] = (byte) (type == Character.OTHER_SYMBOL || type == Character.MODIFIER_SYMBOL ? SYMBOL : ' ');
        }
        return next;
    }

    private static boolean endsALink(int point, int type) {
        return type == Character.SPACE_SEPARATOR
                || type == Character.INITIAL_QUOTE_PUNCTUATION
                || type == Character.START_PUNCTUATION
                || type == Character.END_PUNCTUATION
                || type == Character.SURROGATE
                || (type == Character.FINAL_QUOTE_PUNCTUATION && point != '’')
                || point == '、'
                || point == '。';
    }

    private static boolean isVariationSelector(int point) {
        return (point >= 0xFE00 && point <= 0xFE0F) || (point >= 0xE0100 && point <= 0xE01EF);
    }

    /** Thai, Lao, Tibetan and Burmese; Khmer; Chinese, Japanese and Korean. */
    private static boolean isUnspaced(int point) {
        return (point >= 0x0E00 && point < 0x10A0) || (point >= 0x1780 && point < 0x1800) || point >= 0x2E80;
    }

    /** Called before a character is dropped, replaced or set apart. */
    private void respell() {
        int least = Math.max(searched, length - LONGEST_LINK);
        for (int at = length - 1; at >= least && !respelledALink && !Chars.isSpace(out[at]); at--) {
            respelledALink = out[at] == ':' && Chars.startsWith(out, at, length, "://");
        }
        searched = length;
    }

    /** Some scripts put no space around an address, so one is put there. */
    private void letter(int point, int next) {
        boolean unspaced = isUnspaced(point);
        if (unspaced && length > 0 && out[length - 1] > 0 && Chars.isAlphanumeric(out[length - 1])) {
            respell();
            out[length++] = ' ';
        }
        encode(point);
        if (unspaced && next < end && in[next] > 0 && Chars.isAlphanumeric(in[next])) {
            respell();
            out[length++] = ' ';
        }
    }

    private void encode(int point) {
        int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        out[length++] = (byte) ((0xff80 >> following) | (point >> (6 * following)));
        for (int i = following - 1; i >= 0; i--) {
            out[length++] = (byte) (0x80 | ((point >> (6 * i)) & 0x3f));
        }
    }
}
