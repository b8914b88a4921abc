package dev.plangate.host;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.document.BadInputException;
import dev.plangate.document.TextFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a {@code .env} file: comments, {@code export}, three kinds of quotes, and quoted values of several lines. */
final class EnvFile {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?m)^[ \\t]*(?:export[ \\t]+)?([\\w.-]+)[ \\t]*=[ \\t]*"
            + "(?:\"((?:\\\\\"|[^\"])*)\"|'([^']*)'|`([^`]*)`|([^\\n]*))");
    private static final Pattern COMMENT = Pattern.compile("(^|[ \\t])#.*");

    private EnvFile() {}

    static Map<String, String> read(Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new BadInputException(file, "cannot read: it is not a file");
        }
        String text = TextFile.read(file);
        if (text.contains("\0")) {
            throw new BadInputException(file, "cannot read: it is not text");
        }
        Map<String, String> variables = new LinkedHashMap<>();
        Matcher match = ASSIGNMENT.matcher(text);
        while (match.find()) {
            variables.put(match.group(1), value(match));
        }
        return variables;
    }

    private static String value(Matcher match) {
        if (match.group(2) != null) {
            return match.group(2).replace("\\n", "\n").replace("\\\"", "\"");
        }
        if (match.group(5) != null) {
            return COMMENT.matcher(match.group(5)).replaceFirst("").strip();
        }
        return match.group(3) != null ? match.group(3) : match.group(4);
    }
}
