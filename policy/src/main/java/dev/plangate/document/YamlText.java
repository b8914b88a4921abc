package dev.plangate.document;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Parses YAML and keeps the lines. It reads events, because the library's composer recurses without a bound. */
final class YamlText {
    private static final String MERGE_KEY = "<<";
    private static final String TYPOGRAPHIC_QUOTES = "\u2018\u2019\u201C\u201D\u201E";

    private final Path file;
    private final Parser parser;
    private final Map<Anchor, Located> anchors = new HashMap<>();
    private int mergedMembers;

    private YamlText(Path file, String text) {
        // One buffer for the whole text: the library can split a surrogate pair between two.
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(TextFile.MAX_BYTES)
                .setBufferSize(text.length() + 1)
                .build();
        this.file = file;
        this.parser = new ParserImpl(settings, new StreamReader(settings, text));
    }

    static Located parse(Path file, String text) {
        try {
            return new YamlText(file, text).onlyDocument();
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw YamlErrors.explain(file, text, e);
        }
    }

    private Located onlyDocument() {
        Located top = new Located.Scalar(1, JsonNodeFactory.instance.nullNode(), "");
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            if (parser.next().getEventId() == Event.ID.DocumentStart) {
                Located next = value(0);
                if (isNull(top)) {
                    top = next;
                } else if (!isNull(next)) {
                    throw error(next.line(), "a second YAML document starts here; a file holds only one");
                }
            }
        }
        return top;
    }

    private Located value(int depth) {
        NodeEvent event = (NodeEvent) parser.next();
        int line = event.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
        if (depth > Document.MAX_DEPTH) {
            throw error(line, Document.TOO_DEEP);
        }
        if (event instanceof AliasEvent alias) {
            Located anchored = anchors.get(alias.getAlias());
            if (anchored == null) {
                throw error(line, "an alias names no finished anchor; put text that starts with * in quotes");
            }
            return anchored.at(line);
        }
        Located value = event instanceof ScalarEvent scalar
                ? scalar(scalar, line)
                : collection((CollectionStartEvent) event, line, depth);
        event.getAnchor().ifPresent(anchor -> anchors.put(anchor, value));
        return value;
    }

    private Located scalar(ScalarEvent event, int line) {
        String text = event.getValue();
        String tag = event.getTag().orElse("");
        if (!tag.isEmpty() && !tag.equals(Tag.STR.getValue())) {
            throw unsupportedTag(line);
        }
        if (event.isPlain() && !text.isEmpty()) {
            refusePastedTypography(text, line);
        }
        JsonNode value =
                event.isPlain() && tag.isEmpty() ? Scalars.resolve(text) : JsonNodeFactory.instance.stringNode(text);
        return new Located.Scalar(line, value, text);
    }

    /** YAML takes these as part of the value, so that a deny pattern pasted from a page would match nothing. */
    private void refusePastedTypography(String plain, int line) {
        char first = plain.charAt(0);
        char last = plain.charAt(plain.length() - 1);
        if (TYPOGRAPHIC_QUOTES.indexOf(first) >= 0 && TYPOGRAPHIC_QUOTES.indexOf(last) >= 0) {
            throw error(line, "typographic quotes do not quote in YAML; use straight ones");
        }
        if (first == '\u00A0' || last == '\u00A0') {
            throw error(line, "a no-break space stands where YAML needs an ordinary space");
        }
    }

    private Located collection(CollectionStartEvent start, int line, int depth) {
        if (start.getTag().isPresent()) {
            throw unsupportedTag(line);
        }
        Located collection = start instanceof MappingStartEvent
                ? new Located.Mapping(line, members(start.isFlow(), depth))
                : new Located.Sequence(line, items(depth));
        parser.next();
        return collection;
    }

    private List<Located> items(int depth) {
        List<Located> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(value(depth + 1));
        }
        return items;
    }

    private Map<String, Located> members(boolean inBraces, int depth) {
        Map<String, Located> members = new LinkedHashMap<>();
        Map<String, Located> merges = new HashMap<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            boolean plainKey = parser.peekEvent() instanceof ScalarEvent scalar && scalar.isPlain();
            Located place = value(depth + 1);
            if (!(place instanceof Located.Scalar key)) {
                throw error(place.line(), "a key must be text; put a value that starts with { or [ in quotes");
            }
            Located value = value(depth + 1).at(key.line());
            // In {key:secret} the secret is part of the key, which a later message would show.
            if (inBraces && isNull(value) && ((Located.Scalar) value).spelling().isEmpty()) {
                throw error(key.line(), "a key inside { } has no value; write key: value, with the space");
            }
            boolean isMerge = plainKey && key.spelling().equals(MERGE_KEY);
            Document.addMember(file, isMerge ? merges : members, key.spelling(), value);
        }
        merges.values().forEach(sources -> merge(sources, members));
        return members;
    }

    /** A mapping's own keys win, then those of earlier sources. */
    private void merge(Located sources, Map<String, Located> into) {
        for (Located source : sources instanceof Located.Sequence list ? list.items() : List.of(sources)) {
            if (!(source instanceof Located.Mapping mapping)) {
                throw error(source.line(), "<< merges a mapping or a list of mappings, and nothing else");
            }
            mergedMembers += 1 + mapping.members().size();
            if (mergedMembers > Document.MAX_VALUES) {
                throw error(source.line(), "merges copy more than the limit of " + Document.MAX_VALUES + " values");
            }
            mapping.members().forEach(into::putIfAbsent);
        }
    }

    private static boolean isNull(Located value) {
        return value instanceof Located.Scalar scalar && scalar.value().isNull();
    }

    private BadInputException unsupportedTag(int line) {
        return error(line, "YAML tags other than !!str are not supported; put text that starts with ! in quotes");
    }

    private BadInputException error(int line, String cause) {
        return new BadInputException(file, line, cause);
    }
}
