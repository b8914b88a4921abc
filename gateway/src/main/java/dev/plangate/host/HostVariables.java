package dev.plangate.host;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.host.Template.Literal;
import dev.plangate.host.Template.Part;
import dev.plangate.host.Template.Variable;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads each host's syntax for variables. Folders that the host would fill in are filled in now. */
final class HostVariables {
    static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private static final Pattern BRACED = Pattern.compile("\\$\\{([^{}]*)\\}");
    private static final Pattern BRACED_OR_BARE = Pattern.compile(BRACED.pattern() + "|\\$(" + NAME.pattern() + ")");
    private static final Pattern NOT_IN_NAME = Pattern.compile("[^A-Z0-9]+");
    private static final String DEFAULT = ":-";

    /** @param isGuess whether the workspace is only the folder where {@code import} runs */
    record Place(Path workspace, Path home, boolean isGuess) {
        NamedFiles files() {
            return new NamedFiles(home.getFileSystem());
        }
    }

    private final HostFile file;
    private final Map<String, String> namesOfInputs = new HashMap<>();
    private final Map<String, Integer> usesOfNames = new HashMap<>();

    HostVariables(HostFile file) {
        this.file = file;
    }

    /** @param leftToServer names that the server's own command expands, from the {@code env} of its entry */
    Template parse(String text, Place place, Set<String> leftToServer, Consumer<String> notes) {
        Host host = file.host();
        boolean expands = host != Host.CLAUDE_DESKTOP && host != Host.CODEX;
        Matcher match = (host == Host.GEMINI_CLI ? BRACED_OR_BARE : BRACED).matcher(text);
        List<Part> parts = new ArrayList<>();
        int done = 0;
        while (match.find()) {
            String inner = match.group(1) != null ? match.group(1) : match.group(2);
            if (leftToServer.contains(inner)) {
                continue;
            }
            Part part = expands ? part(inner, place, notes) : null;
            if (part == null) {
                notes.accept(
                        expands
                                ? "a ${...} of an unknown form stays as text"
                                : host.title() + " expands no variables, so a ${...} stays as text");
                continue;
            }
            parts.add(new Literal(text.substring(done, match.start())));
            parts.add(part);
            done = match.end();
        }
        parts.add(new Literal(text.substring(done)));
        return new Template(parts);
    }

    private @Nullable Part part(String inner, Place place, Consumer<String> notes) {
        if (inner.startsWith("input:") || inner.startsWith("command:") || inner.startsWith("config:")) {
            return input(inner, notes);
        }
        String reference = inner.startsWith("env:") ? inner.substring("env:".length()) : inner;
        int split = reference.indexOf(DEFAULT);
        String name = split < 0 ? reference : reference.substring(0, split);
        String known = inner.startsWith("env:") ? null : predefined(name, place, notes);
        if (known != null) {
            return new Literal(known);
        }
        return NAME.matches(name)
                ? new Variable(name, split < 0 ? null : reference.substring(split + DEFAULT.length()))
                : null;
    }

    private static @Nullable String predefined(String name, Place place, Consumer<String> notes) {
        return switch (name) {
            case "userHome" -> place.home().toString();
            case "pathSeparator", "/" -> File.separator;
            case "workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR" ->
                workspace(place, notes).toString();
            case "workspaceFolderBasename" ->
                Objects.toString(workspace(place, notes).getFileName(), "");
            default -> null;
        };
    }

    private static Path workspace(Place place, Consumer<String> notes) {
        if (place.isGuess()) {
            notes.accept("the workspace is taken to be " + place.workspace() + "; --workspace names another");
        }
        return place.workspace();
    }

    /** What the editor would ask for or look up becomes a variable of the gateway's. */
    private Part input(String inner, Consumer<String> notes) {
        String name = namesOfInputs.get(inner);
        if (name == null) {
            String wanted = NOT_IN_NAME.matcher(inner.toUpperCase(Locale.ROOT)).replaceAll("_");
            name = wanted;
            while (usesOfNames.putIfAbsent(name, 1) != null) {
                name = wanted + "_" + usesOfNames.merge(wanted, 1, Integer::sum);
            }
            namesOfInputs.put(inner, name);
        }
        notes.accept("${" + inner + "} is now the variable " + name);
        JsonNode fallback = file.input(inner.substring(inner.indexOf(':') + 1)).path("default");
        return new Variable(name, fallback.isString() ? fallback.stringValue() : null);
    }
}
