package dev.plangate.fuzz;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a target starts from, read from the resource of its name. A line starts with its kind: {@code seed}, an input;
 * {@code found}, an input that once failed; {@code words}, dictionary entries; or {@code cover}, a library's classes to
 * take coverage of too. The escapes are {@code \\}, {@code \n}, {@code \r}, {@code \t} and {@code \xHH}.
 */
record Primer(List<String> lines) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|.)");

    static Primer of(Target target) {
        try (InputStream in = Primer.class.getResourceAsStream(target.label() + ".txt")) {
            // A character for each byte, since an input need not be text.
            return new Primer(List.of(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).split("\n")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<byte[]> inputs() {
        return Stream.concat(ofKind("seed"), ofKind("found"))
                .map(Primer::unescape)
                .toList();
    }

    List<byte[]> seeds() {
        return ofKind("seed").map(Primer::unescape).toList();
    }

    List<byte[]> words() {
        return ofKind("words")
                .flatMap(line -> Arrays.stream(line.split(" ")))
                .map(Primer::unescape)
                .toList();
    }

    List<String> covered() {
        return Stream.concat(Stream.of("dev.plangate.**"), ofKind("cover")).toList();
    }

    /** As a line spells it. */
    static String escape(byte[] input) {
        StringBuilder line = new StringBuilder();
        for (byte each : input) {
            int known = "\\\n\r\t".indexOf(each);
            if (known >= 0) {
                line.append('\\').append("\\nrt".charAt(known));
            } else {
                line.append(
                        each >= ' ' && each <= '~'
                                ? String.valueOf((char) each)
                                : "\\x" + HexFormat.of().toHexDigits(each));
            }
        }
        return line.toString();
    }

    static byte[] unescape(String spelled) {
        return ESCAPE.matcher(spelled)
                .replaceAll(escape -> Matcher.quoteReplacement(character(escape.group(1))))
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    private static String character(String escape) {
        return switch (escape) {
            case "\\" -> "\\";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            default -> Character.toString(HexFormat.fromHexDigits(escape, 1, 3));
        };
    }

    private Stream<String> ofKind(String kind) {
        return lines.stream()
                .filter(line -> line.startsWith(kind + " "))
                .map(line -> line.substring(kind.length() + 1));
    }
}
