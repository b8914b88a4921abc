package dev.plangate.host;

import java.nio.file.Path;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** The hosts whose configuration can be imported. */
public enum Host {
    CLAUDE_CODE("Claude Code"),
    CLAUDE_DESKTOP("Claude Desktop"),
    CURSOR("Cursor"),
    VS_CODE("VS Code"),
    CODEX("Codex"),
    GEMINI_CLI("Gemini CLI");

    private final String title;

    Host(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** By a key that only one host has, then by the file's place, then by the habits that its entries show. */
    static Host of(Path file, JsonNode root) {
        if (root.has("mcp_servers")) {
            return CODEX;
        }
        if (!root.has("mcpServers") && !root.has("projects")) {
            return VS_CODE;
        }
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        Path folder = StarterFiles.folderOf(file);
        if (name.contains("claude_desktop")) {
            return CLAUDE_DESKTOP;
        }
        if (name.startsWith(".mcp.json") || name.startsWith(".claude.json") || root.has("projects")) {
            return CLAUDE_CODE;
        }
        if (folder.endsWith(".cursor")) {
            return CURSOR;
        }
        JsonNode servers = root.path("mcpServers");
        if (folder.endsWith(".gemini") || name.contains("settings") || servers.findValue("httpUrl") != null) {
            return GEMINI_CLI;
        }
        return name.equals("mcp.json") || servers.toString().contains("${env:") ? CURSOR : CLAUDE_CODE;
    }
}
