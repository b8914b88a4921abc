package dev.plangate.facts;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Wherever a server lands after cleaning a path up and {@link Path#normalize} must be among its readings. */
public final class PathOracle {
    private static final String ROOT = "/srv/docs";
    private static final PathContext UNIX = new PathContext(ROOT, false, "/home/agent");
    private static final PathContext WINDOWS = new PathContext("C:\\docs", false, "C:/Users/agent");
    private static final Pattern NORMAL = Pattern.compile("(?s)([A-Z]:)?(/|(/(?!\\.{1,2}(/|\\z))[^/]+)++)");
    private static final Pattern BEYOND_ASCII = Pattern.compile("[^ -~]");
    private static final List<UnaryOperator<String>> CLEAN_UPS = List.of(
            text -> text,
            text -> text.replace('\\', '/'),
            text -> Normalizer.normalize(text, Normalizer.Form.NFKC),
            PathOracle::decode);

    private PathOracle() {}

    public static void check(Input input) {
        String text = input.text();
        List<PathReading> onUnix = read(text, UNIX);
        read(text, WINDOWS);
        read(text, PathContext.REMOTE);
        Facts resource = ResourceUri.facts(text, UNIX);
        boolean dots = ResourceUri.hasDotSegment(text);
        if (input.isLong()) {
            return;
        }
        Expect.that(dots || !decode(text).contains("/../"), "a dot segment is noticed");
        checkFolding(text);
        checkFileUri(text, resource);
        if (onUnix.isEmpty()) {
            return;
        }
        List<String> places =
                onUnix.stream().map(reading -> ascii(reading.place())).toList();
        for (UnaryOperator<String> first : CLEAN_UPS) {
            for (UnaryOperator<String> second : CLEAN_UPS) {
                String opened = opened(second.apply(first.apply(text)));
                Expect.that(places.contains(opened), "a server's place is among the readings", opened, places);
            }
        }
        for (PathReading reading : onUnix) {
            Expect.same(
                    reading.place().split("/", -1).length,
                    reading.path().split("/", -1).length,
                    "the depths of a place and of the path that it is granted as");
        }
    }

    private static List<PathReading> read(String text, PathContext context) {
        List<PathReading> readings = Expect.unless(UnreadableException.class, () -> PathReader.read(text, context))
                .orElse(List.of());
        for (PathReading reading : readings) {
            Expect.that(NORMAL.matcher(reading.path()).matches(), "a reading is absolute and normal", reading);
        }
        if (!readings.isEmpty()) {
            String plain = PathReader.normalize(text, context);
            Expect.same(readings.get(0).path(), plain, "the first and the plain reading");
            Expect.unless(UnreadableException.class, () -> PathReader.normalize(plain, context))
                    .ifPresent(again -> Expect.same(again, plain, "normalising twice and once"));
        }
        return readings;
    }

    private static void checkFolding(String text) {
        String folded = PathReader.fold(text);
        Expect.same(PathReader.fold(Normalizer.normalize(text, Normalizer.Form.NFC)), folded, "Unicode forms");
        Expect.same(PathReader.fold(text.toLowerCase(Locale.ROOT)), folded, "letter cases");
    }

    private static void checkFileUri(String text, Facts resource) {
        try {
            URI uri = new URI(text);
            if ("file".equalsIgnoreCase(uri.getScheme())
                    && uri.getPath() != null
                    && !resource.paths().isEmpty()) {
                String opened = opened(uri.getPath());
                Expect.that(
                        uri.getPath().matches("(?s)/[A-Za-z]:.*")
                                || resource.paths().get(0).readings().stream()
                                        .anyMatch(reading ->
                                                ascii(reading.place()).equals(opened)),
                        "the file of a URI is among the readings",
                        opened,
                        resource.paths());
            }
        } catch (URISyntaxException e) {
            // A server that uses this parser opens nothing.
        }
    }

    /** Unchanged where a strict decoder would refuse. */
    private static String decode(String text) {
        boolean malformed = text.matches("(?s).*%(?!\\p{XDigit}{2}).*") || text.contains("%00");
        return malformed ? text : URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    private static String opened(String path) {
        return Path.of(ROOT).resolve(ascii(path)).normalize().toString();
    }

    /** Which other characters a {@link Path} may hold depends on the machine's locale. */
    private static String ascii(String path) {
        return BEYOND_ASCII
                .matcher(path)
                .replaceAll(
                        found -> "<" + HexFormat.of().toHexDigits(found.group().codePointAt(0)) + ">");
    }
}
