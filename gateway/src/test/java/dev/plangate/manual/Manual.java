package dev.plangate.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The manual's pages in the checkout. */
public final class Manual {
    static final Path ROOT =
            Path.of(System.getProperty("plangate.root")).toAbsolutePath().normalize();

    private Manual() {}

    static String read(Path page) {
        try {
            return Files.readString(ROOT.resolve(page));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What stands under this second-level heading, up to the next one. */
    public static String section(String page, String heading) {
        List<String> found = matches("(?s)\n## " + Pattern.quote(heading) + "\n(.*?)(?=\n## |$)", read(Path.of(page)));
        if (found.size() != 1) {
            throw new AssertionError(page + " must have one section \"" + heading + "\"");
        }
        return found.get(0);
    }

    /** The first group of each match. */
    static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** The word that starts each code span in the first column of the text's tables. */
    static List<String> rowNames(String text) {
        return matches("(?m)^\\|([^|]*)\\|", text).stream()
                .flatMap(cell -> matches("`(\\w+)[^`]*`", cell).stream())
                .toList();
    }

    /** Plain text as one table cell. */
    static String cell(String text) {
        return text.replace("|", "\\|").replaceAll("\\s+", " ").strip();
    }
}
