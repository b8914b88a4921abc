package dev.plangate.grant;

import dev.plangate.contract.Definitions;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.facts.PathContext;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Rules and tools from YAML, as a configuration holds them. */
public final class Policies {
    public static final Agent BUILDER = new Agent("builder", List.of("dev"), "lead");
    public static final Path BASE = Path.of("/etc/gateway");

    private Policies() {}

    public static JsonNode yaml(String text) {
        return Document.parse(Path.of("test.yaml"), "value:\n" + text.indent(2))
                .root()
                .get("value");
    }

    public static PolicyRules rules(String policy) {
        return rules(yaml(policy), BASE);
    }

    public static PolicyRules rules(JsonNode policy, Path base) {
        return PolicyRules.read(
                Field.root(Json.object().set("policy", policy)).get("policy"),
                PathContext.ofThisMachine(base, "/home/lead"));
    }

    /** A tool of the server {@code files}, whose schema describes each argument that has a role. */
    public static Tool tool(String name, String contract) {
        JsonNode declared = yaml(contract);
        ObjectNode definition = Json.object().put("name", name);
        ObjectNode properties =
                definition.putObject("inputSchema").put("type", "object").putObject("properties");
        declared.path("arguments").propertyNames().forEach(properties::putObject);
        return Definitions.declared("files", definition, declared);
    }
}
