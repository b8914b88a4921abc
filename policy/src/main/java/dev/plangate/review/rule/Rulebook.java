package dev.plangate.review.rule;

import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.Resources;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules of {@code rules.yaml}, which is read when one is first asked for. */
public final class Rulebook {
    private static final class Loaded {
        static final Map<String, Rule> BY_ID = document("rules.yaml").read(Rulebook::read);
    }

    private Rulebook() {}

    /** In the order of their categories. */
    public static List<Rule> rules() {
        return List.copyOf(Loaded.BY_ID.values());
    }

    public static Optional<Rule> find(String id) {
        return Optional.ofNullable(Loaded.BY_ID.get(id));
    }

    /** One of review's own data files. */
    public static Document document(String name) {
        return Document.parse(Path.of(name), resource(name));
    }

    public static String resource(String name) {
        return Resources.text(Rulebook.class, "/dev/plangate/review/" + name);
    }

    private static Map<String, Rule> read(Field book) {
        Map<String, Rule> rules = new LinkedHashMap<>();
        book.entries()
                .forEach((id, rule) -> rules.put(
                        id,
                        new Rule(
                                id,
                                rule.get("category").choice(Category.class),
                                rule.get("severity").choice(Severity.class),
                                rule.get("blocks").or(false, Field::bool),
                                rule.get("title").text(),
                                rule.get("explanation").text(),
                                rule.get("remedy").text(),
                                rule.get("checklist").texts(),
                                rule.get("limits").text(),
                                Stream.concat(examples(rule.get("fires"), true), examples(rule.get("passes"), false))
                                        .toList())));
        return rules;
    }

    private static Stream<Rule.Example> examples(Field list, boolean fires) {
        return list.items().stream().map(item -> new Rule.Example(Json.pretty(inputOf(item.node())), fires));
    }

    /** An example is written as a description, as part of a tool, or as a whole input. */
    private static JsonNode inputOf(JsonNode example) {
        if (example.has("tools") || example.has("mcpServers")) {
            return example;
        }
        ObjectNode input = Json.object();
        ObjectNode tool = input.putArray("tools").addObject().put("name", "get_weather");
        tool.put("description", example.stringValue("Gives the forecast for a city."));
        tool.putObject("inputSchema").put("type", "object");
        example.properties().forEach(member -> tool.set(member.getKey(), member.getValue()));
        return input;
    }
}
