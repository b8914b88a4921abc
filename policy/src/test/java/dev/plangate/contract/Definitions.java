package dev.plangate.contract;

import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Made-up tools, written in YAML's flow style. */
public final class Definitions {
    private Definitions() {}

    static JsonNode yaml(String text) {
        return Document.parse(Path.of("case.yaml"), "case: " + text.replace('\n', ' '))
                .root()
                .path("case");
    }

    /** @param more other members of the definition, such as its description */
    static ToolDefinition tool(String name, String more, String properties) {
        JsonNode schema = Json.object().put("type", "object").set("properties", yaml("{" + properties + "}"));
        return ToolDefinition.of(
                yaml("{" + more + "}").asObject().put("name", name).set("inputSchema", schema));
    }

    /** With this contract, and nothing inferred. */
    public static Tool declared(String server, JsonNode definition, JsonNode contract) {
        ToolDefinition tool = ToolDefinition.of(definition);
        DeclaredContracts declared =
                DeclaredContracts.read(Field.root(Json.object().set(tool.name(), contract)));
        return Tool.of(server, tool, declared.contractFor(server, tool.name()));
    }

    static Contract contract(ToolDefinition tool, String declared) {
        return Contracts.of("s", tool, DeclaredContracts.read(Field.root(yaml("{" + declared + "}"))));
    }

    static Contract contract(String name, String more, String properties) {
        return contract(tool(name, more, properties), "");
    }
}
