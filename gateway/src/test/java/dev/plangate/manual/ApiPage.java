package dev.plangate.manual;

import dev.plangate.document.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Renders the reference of routes from the OpenAPI document, which {@code ApiTest} holds to the real routes. */
final class ApiPage {
    private static final String SHARED_FILTER = "#/components/parameters/audit_";

    private final JsonNode document =
            Json.parse(Manual.read(Path.of("gateway/src/main/resources/dev/plangate/console/openapi.json")));

    String render() {
        StringBuilder page =
                new StringBuilder("## Routes\n\n| Request | Does | Query | Body | Errors |\n|---|---|---|---|---|\n");
        document.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (!method.equals("parameters")) {
                        page.append(row(method, path, operation));
                    }
                }));
        return page + "\nThe `error` of a failure is one of "
                + code(document.at("/components/schemas/Error/properties/error/enum")
                        .valueStream()
                        .map(JsonNode::stringValue))
                + ".\n";
    }

    private String row(String method, String path, JsonNode operation) {
        JsonNode body = resolve(operation.at("/requestBody/content/application~1json/schema"));
        return "| `%s %s` | %s | %s | %s | %s |\n"
                .formatted(
                        method.toUpperCase(Locale.ROOT),
                        path.substring("/api/v1".length()),
                        Manual.cell(operation.get("summary").stringValue()),
                        query(operation),
                        body.isMissingNode() || body.has("properties")
                                ? code(body.path("properties").propertyNames().stream())
                                : "The document itself",
                        operation.get("responses").propertyNames().stream()
                                .filter(status -> !status.startsWith("2") && !status.equals("401"))
                                .collect(Collectors.joining(", ")));
    }

    private String query(JsonNode operation) {
        List<String> parts = new ArrayList<>();
        for (JsonNode parameter : operation.path("parameters")) {
            if (parameter.path("$ref").asString("").startsWith(SHARED_FILTER)) {
                parts.add("[Filters](audit-search.md#filters)");
            } else if (resolve(parameter).get("in").stringValue().equals("query")) {
                parts.add("`" + resolve(parameter).get("name").stringValue() + "`");
            }
        }
        return parts.stream().distinct().collect(Collectors.joining(", "));
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? document.at(node.get("$ref").stringValue().substring(1)) : node;
    }

    private static String code(Stream<String> names) {
        return names.map(name -> "`" + name + "`").collect(Collectors.joining(", "));
    }
}
