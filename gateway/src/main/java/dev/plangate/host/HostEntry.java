package dev.plangate.host;

import dev.plangate.document.Json;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The entry that points a host at the gateway, in that host's syntax. Its text refers to the agent's key and never holds it,
 * because these files are often committed.
 */
public record HostEntry(String text, KeySource keySource) {
    public static final String KEY_VARIABLE = "PLANGATE_AGENT_KEY";
    static final String NAME = "plangate";

    private static final String KEY_INPUT = "plangate-key";

    /** Where the host gets the agent's key. */
    public enum KeySource {
        VARIABLE,
        PROMPT,
        FILE
    }

    /** For the file's host. {@code plangate} is the command line that starts this program. */
    public static HostEntry of(HostFile file, String url, Path keyFile, List<String> plangate) {
        return switch (file.host()) {
            case CLAUDE_CODE ->
                new HostEntry(pretty(holdingKey(NAME, url, "${" + KEY_VARIABLE + "}")), KeySource.VARIABLE);
            case CURSOR -> inServers(withKey(Json.object().put("url", url), "${env:" + KEY_VARIABLE + "}"));
            case GEMINI_CLI -> inServers(withKey(Json.object().put("httpUrl", url), "$" + KEY_VARIABLE));
            case CLAUDE_DESKTOP -> throughBridge(url, keyFile, plangate);
            case VS_CODE -> forEditor(url, file.isEditorSettings());
            case CODEX -> new HostEntry("""
                    [mcp_servers.%s]
                    url = "%s"
                    bearer_token_env_var = "%s"
                    """.formatted(NAME, url, KEY_VARIABLE), KeySource.VARIABLE);
        };
    }

    /** The form that most hosts take, with the key itself in it. */
    public static ObjectNode holdingKey(String name, String url, String agentKey) {
        ObjectNode root = Json.object();
        root.putObject("mcpServers")
                .set(name, withKey(Json.object().put("type", "http").put("url", url), agentKey));
        return root;
    }

    private static HostEntry throughBridge(String url, Path keyFile, List<String> plangate) {
        ArrayNode args = Json.array(plangate.subList(1, plangate.size()))
                .add("connect")
                .add(url)
                .add("--key-file")
                .add(keyFile.toAbsolutePath().normalize().toString());
        ObjectNode server = Json.object().put("command", plangate.get(0)).set("args", args);
        return new HostEntry(inServers(server).text(), KeySource.FILE);
    }

    private static HostEntry forEditor(String url, boolean inSettings) {
        ObjectNode mcp = Json.object();
        mcp.putArray("inputs")
                .addObject()
                .put("type", "promptString")
                .put("id", KEY_INPUT)
                .put("description", "The agent's key for plangate")
                .put("password", true);
        ObjectNode server = Json.object().put("type", "http").put("url", url);
        mcp.putObject("servers").set(NAME, withKey(server, "${input:" + KEY_INPUT + "}"));
        return new HostEntry(pretty(inSettings ? Json.object().set("mcp", mcp) : mcp), KeySource.PROMPT);
    }

    private static ObjectNode withKey(ObjectNode server, String key) {
        server.putObject("headers").put("Authorization", "Bearer " + key);
        return server;
    }

    private static HostEntry inServers(ObjectNode server) {
        ObjectNode root = Json.object();
        root.putObject("mcpServers").set(NAME, server);
        return new HostEntry(pretty(root), KeySource.VARIABLE);
    }

    public static String pretty(ObjectNode root) {
        return Json.pretty(root).replace("\" : ", "\": ");
    }
}
