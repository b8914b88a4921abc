package dev.plangate.config;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the configuration's values. A <em>spelled</em> value is one in which <code>${</code> starts a reference. */
public final class Yaml {
    private Yaml() {}

    public static String spell(String literal) {
        return literal.replace("${", "$${");
    }

    /** A path inside the configuration's folder is written relative, so that the folder can be moved. */
    public static String spell(Path path, Path folder) {
        if (path.equals(folder)) {
            return ".";
        }
        return spell(path.startsWith(folder) ? "./" + folder.relativize(path) : path.toString());
    }

    /** A JSON string is a YAML string too, once the two characters that YAML alone forbids are escaped. */
    public static String quote(String text) {
        return SafeText.visible(Json.text(Json.object().stringNode(text)))
                .replace("\uFFFE", "\\ufffe")
                .replace("\uFFFF", "\\uffff");
    }

    public static String list(List<String> items) {
        return items.stream().map(Yaml::quote).collect(Collectors.joining(", ", "[", "]"));
    }

    public static String mapping(String key, Map<String, String> members) {
        return members.entrySet().stream()
                .map(member -> "\n  " + quote(member.getKey()) + ": " + quote(member.getValue()))
                .collect(Collectors.joining("", key + ":", ""));
    }
}
