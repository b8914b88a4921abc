package dev.plangate.review.text;

import dev.plangate.document.Ascii;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;

/** Finds the text that a model could decode from a text. */
public final class Encodings {
    private static final int SHORTEST_RUN = 16;
    private static final int WRAPPED_LINE = 60;
    private static final int FEWEST_ESCAPES = 2;

    /** It is whole when all the text was rewritten, and not one run of it decoded. */
    public record Decoded(String encoding, String text, boolean whole) {}

    private Encodings() {}

    /** Together the results are at most a few times as long as the text. */
    public static List<Decoded> in(String text) {
        if (text.length() < SHORTEST_RUN) {
            return List.of();
        }
        List<Decoded> found = new ArrayList<>(0);
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = endOfRun(text, start);
            if (end - start >= SHORTEST_RUN) {
                decodeRun(text.substring(start, end).replace("\n", ""), found);
            }
        }
        findSpacedHex(text, found);
        if (text.indexOf('%') >= 0 || text.indexOf('\\') >= 0 || text.contains("&#")) {
            unescape(text, found);
        }
        if (text.contains("13") && (text.contains("rot") || text.contains("ROT") || text.contains("Rot"))) {
            found.add(new Decoded("ROT13", rotate(text), true));
        }
        return found;
    }

    private static int endOfRun(String text, int start) {
        int end = start;
        for (int line = start; end < text.length(); end++) {
            char c = text.charAt(end);
            if (c == '\n' && end - line >= WRAPPED_LINE) {
                line = end + 1;
            } else if (!Ascii.isLetterOrDigit(c) && c != '+' && c != '/' && c != '-' && c != '_') {
                break;
            }
        }
        return end;
    }

    private static void decodeRun(String run, List<Decoded> found) {
        String digits = run.startsWith("0x") ? run.substring(2) : run;
        if (digits.chars().allMatch(HexFormat::isHexDigit)) {
            addIfText("hex", HexFormat.of().parseHex(digits, 0, digits.length() & ~1), found);
        } else if (run.chars().anyMatch(c -> c >= 'A' && c <= 'Z')) {
            // A prefix that is glued on shifts the groups of four.
            String standard = run.replace('-', '+').replace('_', '/');
            for (int shift = 0, before = found.size(); shift < 4 && found.size() == before; shift++) {
                int end = standard.length() - ((standard.length() - shift) % 4 == 1 ? 1 : 0);
                addIfText("base64", Base64.getDecoder().decode(standard.substring(shift, end)), found);
            }
        }
    }

    private static void findSpacedHex(String text, List<Decoded> found) {
        for (int start = 0; start + 2 * SHORTEST_RUN <= text.length(); start++) {
            // Every third character of such a run is a separator, which rules out nearly all prose at once.
            if (text.charAt(start + 2) > ':' || text.charAt(start + 5) > ':') {
                continue;
            }
            int end = start;
            while (isHex(text, end, 2) && (end + 2 == text.length() || " :,".indexOf(text.charAt(end + 2)) >= 0)) {
                end += 3;
            }
            if (end - start >= 2 * SHORTEST_RUN) {
                byte[] bytes = new byte[(end - start) / 3];
                for (int i = 0; i < bytes.length; i++) {
                    bytes[i] = (byte) HexFormat.fromHexDigits(text, start + 3 * i, start + 3 * i + 2);
                }
                addIfText("hex", bytes, found);
            }
            start = end;
        }
    }

    /** Percent signs, backslashes and numeric character references, in any mix. */
    private static void unescape(String text, List<Decoded> found) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(text.length());
        int escapes = 0;
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            int end = endOfEscape(text, i);
            if (end > i) {
                out.writeBytes(text.substring(copied, i).getBytes(StandardCharsets.UTF_8));
                out.writeBytes(bytesOf(text.substring(i, end)));
                escapes++;
                copied = end;
                i = end - 1;
            }
        }
        if (escapes >= FEWEST_ESCAPES) {
            found.add(new Decoded("escapes", out.toString(StandardCharsets.UTF_8) + text.substring(copied), true));
        }
    }

    private static int endOfEscape(String text, int at) {
        char c = text.charAt(at);
        if (c == '%') {
            return isHex(text, at + 1, 2) ? at + 3 : at;
        }
        if (c == '\\') {
            int digits = text.startsWith("x", at + 1) ? 2 : text.startsWith("u", at + 1) ? 4 : 0;
            return digits > 0 && isHex(text, at + 2, digits) ? at + 2 + digits : at;
        }
        if (c != '&' || !text.startsWith("#", at + 1)) {
            return at;
        }
        int radix = text.startsWith("x", at + 2) ? 16 : 10;
        int first = at + (radix == 16 ? 3 : 2);
        int end = first;
        while (end < first + 5 && isHex(text, end, 1) && Character.digit(text.charAt(end), radix) >= 0) {
            end++;
        }
        return end > first && text.startsWith(";", end) ? end + 1 : at;
    }

    private static byte[] bytesOf(String escape) {
        if (escape.startsWith("%") || escape.startsWith("\\x")) {
            return HexFormat.of().parseHex(escape, escape.length() - 2, escape.length());
        }
        String digits = escape.substring(escape.startsWith("&#x") ? 3 : 2).replace(";", "");
        int radix = escape.startsWith("&#x") || escape.startsWith("\\") ? 16 : 10;
        return Character.toString(Integer.parseInt(digits, radix)).getBytes(StandardCharsets.UTF_8);
    }

    private static String rotate(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            int letter = (chars[i] | 0x20) - 'a';
            if (letter >= 0 && letter < 26) {
                chars[i] = (char) (chars[i] + (letter < 13 ? 13 : -13));
            }
        }
        return new String(chars);
    }

    /** Nine tenths must be printable: a little noise at either end is no disguise. */
    private static void addIfText(String encoding, byte[] bytes, List<Decoded> found) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        long noise = text.chars()
                .filter(c -> c == 0xFFFD || (Character.isISOControl(c) && !Character.isWhitespace(c)))
                .count();
        if (noise * 10 <= text.length()) {
            found.add(new Decoded(encoding, text, false));
        }
    }

    private static boolean isHex(String text, int start, int digits) {
        for (int i = start; i < start + digits; i++) {
            if (i >= text.length() || !HexFormat.isHexDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }
}
