package dev.plangate.fuzz;

import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.decision.Agent;
import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.facts.PathContext;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tools of a remote server {@code s}, for parsers that need a call. None of them runs. */
public final class Tools {
    public static final Agent AGENT = new Agent("builder", List.of(), "lead");
    public static final PathContext PATHS = new PathContext("/srv", false, "/home/me");
    public static final Tool READ = tool("read", "{consequence: read, arguments: {path: read_path, url: url}}");
    public static final Tool SEND = tool(
            "send",
            "{consequence: act, arguments: {path: write_path, url: url, to: recipient, run: command, sum: amount,"
                    + " id: resource, body: payload}}");

    private Tools() {}

    static Tool tool(String name, String contract) {
        JsonNode declared = yaml(contract);
        ObjectNode definition = Json.object().put("name", name);
        ObjectNode properties =
                definition.putObject("inputSchema").put("type", "object").putObject("properties");
        declared.path("arguments").propertyNames().forEach(properties::putObject);
        DeclaredContracts contracts =
                DeclaredContracts.read(Field.root(Json.object().set(name, declared)));
        return Tool.of("s", ToolDefinition.of(definition), contracts.contractFor("s", name));
    }

    static JsonNode yaml(String text) {
        return Document.parse(Path.of("fixture.yaml"), text).root();
    }
}
