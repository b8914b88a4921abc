package dev.plangate.probe.report;

import com.google.re2j.Pattern;
import dev.plangate.config.Yaml;
import dev.plangate.contract.Consequence;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.probe.finding.ArgumentFinding;
import dev.plangate.probe.finding.Basis;
import dev.plangate.probe.finding.Conduct;
import dev.plangate.probe.finding.Findings;
import dev.plangate.probe.finding.ToolFinding;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Writes the claims that are enforced as YAML: {@code tools} as a configuration has them, and the rest apart. */
final class ContractFile {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_/-]*");
    private static final Set<String> KEYWORDS = Set.of("true", "false", "null", "yes", "no", "on", "off", "y", "n");

    private ContractFile() {}

    static String of(Findings findings) {
        ObjectNode file = Json.object().put("version", 1);
        ObjectNode tools = file.putObject("tools");
        ObjectNode digests = file.putObject("digests");
        ObjectNode evidence = file.putObject("evidence");
        for (ToolFinding tool : findings.tools()) {
            ObjectNode cited = Json.object();
            ObjectNode entry = entry(tool, cited);
            if (!entry.isEmpty()) {
                tools.set(tool.name(), entry);
                digests.put(tool.name(), tool.digest());
                evidence.set(tool.name(), cited);
            }
        }
        StringBuilder text = new StringBuilder("# " + findings.headline() + "\n")
                .append("# Written by `plangate probe`, for a server's `contracts`. The trials are in ")
                .append(ProbeReport.HTML + ".\n");
        append(text, file, "");
        return text.toString();
    }

    private static ObjectNode entry(ToolFinding tool, ObjectNode cited) {
        ObjectNode entry = Json.object();
        Consequence tier = tool.consequence();
        if (tier != null) {
            entry.put("consequence", WireNames.of(tier));
            cited.set("consequence", ReportJson.of(Objects.requireNonNull(tool.basisOfConsequence())));
            tool.actions().forEach((argument, values) -> {
                ObjectNode byValue = entry.withObjectProperty("actions").putObject(argument);
                values.forEach((value, chosen) -> byValue.put(value, WireNames.of(chosen)));
            });
        }
        Basis sends = tool.repeated(Conduct.SENDS_ARGUMENTS);
        if (sends != null) {
            entry.put("outbound", true);
            cited.set("outbound", ReportJson.of(sends));
        }
        for (ArgumentFinding argument : tool.arguments()) {
            if (argument.isEnforced()) {
                entry.withObjectProperty("arguments")
                        .put(argument.name(), WireNames.of(Objects.requireNonNull(argument.role())));
                cited.set("arguments/" + argument.name(), ReportJson.of(argument.basis()));
            }
        }
        return entry;
    }

    private static void append(StringBuilder text, JsonNode mapping, String indent) {
        mapping.forEachEntry((key, value) -> {
            text.append(indent).append(scalar(StringNode.valueOf(key))).append(':');
            if (value.isObject() && !value.isEmpty()) {
                append(text.append('\n'), value, indent + "  ");
            } else if (value.isArray()) {
                text.append(
                        value.valueStream().map(ContractFile::scalar).collect(Collectors.joining(", ", " [", "]\n")));
            } else {
                text.append(' ').append(scalar(value)).append('\n');
            }
        });
    }

    private static String scalar(JsonNode value) {
        if (!value.isString()) {
            return Json.text(value);
        }
        String text = value.stringValue();
        return PLAIN.matches(text) && KEYWORDS.stream().noneMatch(text::equalsIgnoreCase) ? text : Yaml.quote(text);
    }
}
