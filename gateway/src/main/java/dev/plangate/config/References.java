package dev.plangate.config;

import com.google.re2j.Pattern;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import dev.plangate.document.TextFile;
import java.nio.file.Path;
import java.util.Map;

/** Expands {@code ${NAME}}, {@code ${NAME:-default}} and {@code ${file:PATH}}. What they give is never scanned again. */
final class References {
    private static final String FILE = "file:";
    private static final String DEFAULT = ":-";
    private static final String FILE_DEFAULT = DEFAULT + "${" + FILE;
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final String FORMS = "write ${NAME}, ${NAME:-default} or ${file:PATH}, and $${ for a literal ${";

    private final Map<String, String> environment;
    private final ConfigurationFile file;

    References(Map<String, String> environment, ConfigurationFile file) {
        this.environment = environment;
        this.file = file;
    }

    String expand(String text, Field field) {
        StringBuilder expanded = new StringBuilder();
        int done = 0;
        for (int open = text.indexOf("${"); open >= 0; open = text.indexOf("${", done)) {
            if (open > done && text.charAt(open - 1) == '$') {
                expanded.append(text, done, open).append('{');
                done = open + 2;
                continue;
            }
            int close = endOf(text, open);
            if (close < 0) {
                throw field.error("a ${ is never closed; " + FORMS);
            }
            expanded.append(text, done, open).append(valueOf(text.substring(open + 2, close), field));
            if (expanded.length() > TextFile.MAX_BYTES) {
                throw field.error("expands to more than the limit of " + Quantities.formatSize(TextFile.MAX_BYTES));
            }
            done = close + 1;
        }
        return expanded.append(text, done, text.length()).toString();
    }

    /** The one nesting is a default that is a file, so that a default can be a secret. */
    private static int endOf(String text, int open) {
        int close = text.indexOf('}', open);
        boolean nests = close >= 0
                && text.startsWith("}}", close)
                && text.substring(open, close).contains(FILE_DEFAULT);
        return nests ? close + 1 : close;
    }

    private String valueOf(String reference, Field field) {
        int nested = reference.indexOf(FILE_DEFAULT);
        if (nested > 0 && reference.endsWith("}") && reference.indexOf(':') == nested) {
            String path = reference.substring(nested + FILE_DEFAULT.length(), reference.length() - 1);
            Path fallback = file.ownPath(path, field);
            String value = valueOf(reference.substring(0, nested + DEFAULT.length()), field);
            return value.isEmpty() ? contentOf(fallback, field) : value;
        }
        if (reference.contains("${")) {
            throw field.error("references do not nest; " + FORMS);
        }
        if (reference.startsWith(FILE)) {
            return contentOf(file.ownPath(reference.substring(FILE.length()), field), field);
        }
        int split = reference.indexOf(DEFAULT);
        String name = split < 0 ? reference : reference.substring(0, split);
        if (!VARIABLE.matches(name)) {
            throw field.error("a ${...} is malformed; " + FORMS);
        }
        String value = environment.get(name);
        if (split >= 0 && (value == null || value.isEmpty())) {
            return reference.substring(split + DEFAULT.length());
        }
        if (value == null) {
            throw field.error("the environment variable " + name + " is not set");
        }
        if (value.contains("\uFFFD")) {
            throw field.error("the environment variable " + name + " is not text in this locale; set LC_ALL=C.UTF-8");
        }
        return value;
    }

    private String contentOf(Path path, Field field) {
        try {
            String text = file.textOf(path);
            return text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
        } catch (BadInputException e) {
            throw field.error(e.getMessage());
        }
    }
}
