package dev.plangate.config;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.SafeText;
import dev.plangate.document.Scalars;
import dev.plangate.document.TextFile;
import dev.plangate.facts.PathContext;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One reading of the configuration file: it substitutes references, resolves paths and notes the files it meets. */
final class ConfigurationFile {
    private final Document document;
    private final Path folder;
    private final String home;
    private final Consumer<Path> beforeReading;
    private final Function<Path, String> texts;
    private final References references;
    private final ProxyVariables proxyVariables;
    private final Set<Path> ownFiles = new LinkedHashSet<>();
    private final Map<String, Substituted> substitutedByPointer = new HashMap<>();

    private record Substituted(String text, Consumer<JsonNode> slot) {}

    ConfigurationFile(Path file, Map<String, String> environment) {
        this(file, environment, named -> {}, TextFile::read);
    }

    /** {@code beforeReading} hears of each file that the configuration names. */
    ConfigurationFile(
            Path file, Map<String, String> environment, Consumer<Path> beforeReading, Function<Path, String> texts) {
        this.beforeReading = beforeReading;
        this.texts = texts;
        this.document = Document.parse(file, texts.apply(file));
        this.folder = Objects.requireNonNull(file.toAbsolutePath().getParent()).normalize();
        this.home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        this.references = new References(environment, this);
        this.proxyVariables = ProxyVariables.of(environment);
        ownFiles.add(path());
    }

    /** Only the sections at these pointers are substituted, so the reader must use no other's values. */
    <T> T read(List<String> sections, Function<Field, T> reader) {
        return document.read(written -> {
            Section.TOP.check(written);
            Field root = Field.root(written.node().deepCopy());
            substituteWithin(root, sections);
            return readRetyping(root, reader);
        });
    }

    /**
     * A substituted value is text, since a key may well be all digits. Only its reader knows when a number or a
     * boolean is wanted, so a value that is refused as text is offered once more as one of those.
     */
    private <T> T readRetyping(Field root, Function<Field, T> reader) {
        while (true) {
            try {
                return reader.apply(root);
            } catch (InvalidFieldException e) {
                Substituted refused = substitutedByPointer.remove(e.pointer());
                if (refused == null) {
                    throw e;
                }
                JsonNode typed = Scalars.resolve(refused.text.strip());
                if (!typed.isNumber() && !typed.isBoolean()) {
                    String cause = e.getMessage().replace(SafeText.quote(refused.text), "the substituted value");
                    throw new BadInputException(document.file(), document.line(e.pointer()), cause);
                }
                refused.slot.accept(typed);
            }
        }
    }

    private void substituteWithin(Field parent, List<String> sections) {
        if (parent.node() instanceof ObjectNode object) {
            parent.entries().forEach((key, member) -> substitute(member, sections, value -> object.set(key, value)));
        } else if (parent.node() instanceof ArrayNode array) {
            List<Field> items = parent.items();
            IntStream.range(0, items.size())
                    .forEach(i -> substitute(items.get(i), sections, value -> array.set(i, value)));
        }
    }

    private void substitute(Field field, List<String> sections, Consumer<JsonNode> slot) {
        if (!field.node().isString()) {
            substituteWithin(field, sections);
        } else if (field.text().contains("${")
                && sections.stream().anyMatch(section -> (field.pointer() + "/").startsWith(section + "/"))) {
            String text = references.expand(field.text(), field);
            slot.accept(JsonNodeFactory.instance.stringNode(text));
            substitutedByPointer.put(field.pointer(), new Substituted(text, slot));
        }
    }

    /** Text; or a number or boolean as it was typed, so that {@code 1.10} does not become {@code 1.1}. */
    String asText(Field field) {
        JsonNode node = field.node();
        if (!node.isNumber() && !node.isBoolean()) {
            return field.text();
        }
        String spelling = document.spelling(field.pointer());
        return spelling.contains("${") ? references.expand(spelling, field) : spelling;
    }

    Path path() {
        return folder.resolve(document.file().getFileName());
    }

    /** Of a file that a reference names. */
    String textOf(Path file) {
        return texts.apply(file);
    }

    Path folder() {
        return folder;
    }

    String home() {
        return home;
    }

    /** Where the paths in grants and deny lists start. */
    PathContext here() {
        return PathContext.ofThisMachine(folder, home);
    }

    ProxyVariables proxyVariables() {
        return proxyVariables;
    }

    Path path(Field field) {
        return path(field.text(), field);
    }

    private Path path(String text, Field place) {
        if (text.isBlank()) {
            throw place.error("the path is empty");
        }
        try {
            return folder.resolve(text.startsWith("~/") ? home + text.substring(1) : text)
                    .normalize();
        } catch (InvalidPathException e) {
            throw place.error("not a path that this system can use; if it is not ASCII, set LC_ALL=C.UTF-8");
        }
    }

    Path ownPath(Field field) {
        return ownPath(field.text(), field);
    }

    /** Resolves a path, and notes it as one that no agent may touch. */
    Path ownPath(String text, Field place) {
        Path path = path(text, place);
        ownFiles.add(path);
        beforeReading.accept(path);
        // Kubernetes renews a mounted file by putting it in a new folder beside the link, so the whole mount counts.
        if (Files.isSymbolicLink(path) && Files.isSymbolicLink(path.resolveSibling("..data"))) {
            ownFiles.add(Objects.requireNonNull(path.getParent()));
        }
        return path;
    }

    /** The same for a file that the gateway writes, whose changes are no reason to reload. */
    Path ownOutput(Field field) {
        Path path = path(field.text(), field);
        ownFiles.add(path);
        return path;
    }

    /** A view, which is whole when the file has been read and does not change after that. */
    Set<Path> ownFilesOnceRead() {
        return Collections.unmodifiableSet(ownFiles);
    }

    List<Path> ownFiles() {
        return List.copyOf(ownFiles);
    }
}
