package dev.plangate.cli;

import dev.plangate.document.SafeText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** The risk inventory as lines for a terminal. */
final class InventoryText {
    private static final int MOST_NAMED = 8;

    private InventoryText() {}

    /** The tools come gravest first; an empty line parts the tiers. */
    static List<String> tools(List<JsonNode> tools) {
        int width = tools.stream()
                .mapToInt(tool -> ItemText.toolName(tool).length())
                .reduce("TOOL".length(), Math::max);
        String row = "%-" + width + "s  %-8s  %-11s  %-8s  %-21s  %s";
        List<String> lines = new ArrayList<>();
        lines.add(row.formatted("TOOL", "STATUS", "CONSEQUENCE", "SOURCE", "BLAST RADIUS", "DIGEST"));
        String tier = tools.get(0).path("consequence").asString();
        for (JsonNode tool : tools) {
            if (!tool.path("consequence").asString().equals(tier)) {
                tier = tool.path("consequence").asString();
                lines.add("");
            }
            lines.add(row.formatted(
                    ItemText.toolName(tool),
                    tool.path("status").asString(),
                    tier,
                    source(tool, "consequence"),
                    tool.path("contract").path("blast_radius").asString() + " (" + source(tool, "blast_radius") + ")",
                    ToolListing.shortDigest(tool)));
            details(tool).forEach(detail -> lines.add("    " + SafeText.visible(detail)));
        }
        return lines;
    }

    static List<String> agents(JsonNode agents) {
        List<String> lines = new ArrayList<>();
        for (JsonNode agent : agents) {
            List<String> held = new ArrayList<>();
            agent.path("holds").forEachEntry((tier, names) -> {
                if (!names.isEmpty()) {
                    held.add(SafeText.visible("    %-6s  %4d  %s".formatted(tier, names.size(), some(names))));
                }
            });
            lines.add("Agent " + agent.path("name").asString() + (held.isEmpty() ? " holds no tool." : " holds:"));
            lines.addAll(held);
        }
        return lines;
    }

    private static List<String> details(JsonNode tool) {
        JsonNode contract = tool.path("contract");
        List<String> details = new ArrayList<>();
        contract.path("actions").forEachEntry((argument, values) -> {
            Map<String, List<String>> byTier = new LinkedHashMap<>();
            values.forEachEntry((value, tier) -> byTier.computeIfAbsent(tier.asString(), unused -> new ArrayList<>())
                    .add(value));
            details.add(argument + " chooses: " + grouped(byTier));
        });
        contract.path("raised_by")
                .forEachEntry((argument, tier) -> details.add(tier.asString() + " only when given " + argument));

        Map<String, List<String>> bySource = new LinkedHashMap<>();
        contract.path("arguments")
                .forEachEntry((argument, role) -> bySource.computeIfAbsent(
                                source(tool, "arguments/" + argument), unused -> new ArrayList<>())
                        .add(argument + "=" + role.asString()));
        for (String key : List.of("max_items", "requires_human_gate", "scopes", "output", "sensitive", "outbound")) {
            JsonNode value = contract.path(key);
            boolean usual =
                    source(tool, key).equals("default") || value.asString("").equals("untrusted");
            if (!value.isMissingNode() && (!usual || key.equals("max_items"))) {
                bySource.computeIfAbsent(source(tool, key), unused -> new ArrayList<>())
                        .add(key + " " + (value.isArray() ? some(value) : value.asString()));
            }
        }
        if (!bySource.isEmpty()) {
            details.add(grouped(bySource));
        }
        tool.path("contract_notes").forEach(note -> details.add(note.asString()));
        if (!tool.path("awaits_declaration").isEmpty()) {
            details.add("Pending under policy.require_declared until servers."
                    + tool.path("server").asString() + ".tools declares its "
                    + some(tool.path("awaits_declaration")) + ".");
        }
        return details;
    }

    private static String grouped(Map<String, List<String>> groups) {
        return groups.entrySet().stream()
                .map(group -> String.join(", ", group.getValue()) + " (" + group.getKey() + ")")
                .collect(Collectors.joining("; "));
    }

    private static String some(JsonNode names) {
        String first =
                names.valueStream().limit(MOST_NAMED).map(JsonNode::asString).collect(Collectors.joining(", "));
        return names.size() > MOST_NAMED ? first + " and " + (names.size() - MOST_NAMED) + " more" : first;
    }

    private static String source(JsonNode tool, String key) {
        return tool.path("sources").path(key).asString("default");
    }
}
