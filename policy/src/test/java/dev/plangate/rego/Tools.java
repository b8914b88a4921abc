package dev.plangate.rego;

import static dev.plangate.grant.Policies.tool;

import dev.plangate.contract.Tool;
import dev.plangate.document.Sha256;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** A tool for each kind of target and tier. None of them runs. */
final class Tools {
    static final List<Tool> ALL = List.of(
            tool("read", "{consequence: read, max_items: 2, arguments: {path: read_path}}"),
            tool("write", "{consequence: act, arguments: {path: write_path, content: payload}}"),
            tool("move", "{consequence: act, arguments: {from: write_path, to: write_path}}"),
            tool("erase", "{consequence: delete, arguments: {path: write_path}}"),
            tool("fetch", "{consequence: read, arguments: {url: url}}"),
            tool("mail", "{consequence: act, max_items: 2, scopes: ['mail:send'], arguments: {to: recipient}}"),
            tool("run", "{consequence: act, arguments: {command: command}}"),
            tool("pay", "{consequence: spend, arguments: {amount: amount}}"),
            tool("unlock", "{consequence: read, requires_human_gate: true}"),
            tool("look", "{consequence: read, arguments: {repo: resource}}"));

    static final Function<JsonNode, String> DIGEST = digestWith("one key");

    private Tools() {}

    static Function<JsonNode, String> digestWith(String key) {
        return value -> Sha256.hex(key + value);
    }

    static Tool named(String name) {
        return ALL.stream().filter(tool -> tool.name().equals(name)).findFirst().orElseThrow();
    }
}
