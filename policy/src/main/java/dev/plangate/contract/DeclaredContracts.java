package dev.plangate.contract;

import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The contracts that the configuration declares for one server, and the measured ones that it loads. */
public final class DeclaredContracts {
    public static final DeclaredContracts NONE = new DeclaredContracts(Map.of(), Map.of());
    private static final String DEFAULTS = "*";

    private final Map<String, Declaration> byTool;
    private final Map<String, Measurement> measured;

    private DeclaredContracts(Map<String, Declaration> byTool, Map<String, Measurement> measured) {
        this.measured = measured;
        this.byTool = byTool;
    }

    /** Reads a server's {@code tools}, which may be absent. */
    public static DeclaredContracts read(Field tools) {
        Map<String, Declaration> byTool = new LinkedHashMap<>();
        tools.entries().forEach((name, entry) -> byTool.put(name, Declaration.read(entry)));
        return new DeclaredContracts(byTool, Map.of());
    }

    /** These, with the contract file that a probe wrote beneath them. */
    public DeclaredContracts withMeasured(Field file) {
        file.allowOnly("version", "tools", "digests", "evidence").get("version").integer(1, 1);
        Map<String, Measurement> read = new LinkedHashMap<>();
        file.get("tools")
                .entries()
                .forEach((name, entry) -> read.put(
                        name,
                        Measurement.read(
                                entry,
                                file.get("digests").get(name),
                                file.get("evidence").get(name))));
        return new DeclaredContracts(byTool, read);
    }

    public DeclaredContracts unmeasured() {
        return new DeclaredContracts(byTool, Map.of());
    }

    @Nullable
    Measurement measurementOf(String toolName) {
        return measured.get(toolName);
    }

    /** What the declarations alone say, for a tool whose definition is not known. See {@link Contracts} otherwise. */
    public Contract contractFor(String server, String toolName) {
        return new Layers().add(Source.DECLARED, of(toolName)).toContract(server, List.of(), List.of());
    }

    /** The tools that have an entry of their own. */
    public List<String> toolNames() {
        return byTool.keySet().stream().filter(name -> !name.equals(DEFAULTS)).toList();
    }

    /** The tool's own entry over the server's defaults. */
    Declaration of(String toolName) {
        return declared(toolName).over(declared(DEFAULTS));
    }

    /**
     * A sentence for each declared tool that the server lacks, and each declared argument that its schema lacks: a
     * typo there switches a check off. An argument under {@code "*"} need only exist in one tool.
     *
     * @param offered all the tools of this server
     */
    public List<String> warnings(Collection<Tool> offered) {
        Map<String, Tool> byName = new LinkedHashMap<>();
        offered.forEach(tool -> byName.put(tool.name(), tool));
        List<String> warnings = new ArrayList<>();
        byTool.forEach((name, declaration) -> {
            Tool tool = byName.get(name);
            if (name.equals(DEFAULTS)) {
                for (ArgumentPath argument : declaration.roles().keySet()) {
                    if (offered.stream().noneMatch(any -> any.hasArgument(argument))) {
                        warnings.add("no tool has the argument " + SafeText.quote(argument.toString())
                                + " that \"*\" declares");
                    }
                }
            } else if (tool == null) {
                warnings.add(
                        "the server has no tool " + SafeText.quote(name) + Spelling.suggestion(name, byName.keySet()));
            } else {
                for (ArgumentPath argument : undescribedArguments(tool)) {
                    warnings.add("the tool " + SafeText.quote(name) + " has no argument "
                            + SafeText.quote(argument.toString())
                            + Spelling.suggestion(
                                    argument.toString(), tool.schema().argumentNames()));
                }
            }
        });
        measured.forEach((name, measurement) -> {
            if (offered.stream().noneMatch(tool -> tool.definition().digest().equals(measurement.digest()))) {
                warnings.add("the measured contract of " + SafeText.quote(name) + " has lapsed, because the tool "
                        + (byName.containsKey(name) ? "has changed" : "is gone") + "; run `plangate probe` again");
            }
        });
        return warnings;
    }

    /** The arguments declared under this tool's own name that its schema does not describe. */
    List<ArgumentPath> undescribedArguments(Tool tool) {
        return declared(tool.name()).roles().keySet().stream()
                .filter(argument -> !tool.hasArgument(argument))
                .toList();
    }

    /** Whether the tool has its tier from {@code "*"} alone, which hides that it changes or removes things. */
    boolean lowersByDefault(String toolName, Consequence found) {
        Tiers defaults = declared(DEFAULTS).tiers();
        return declared(toolName).tiers() == null
                && defaults != null
                && defaults.gravest().compareTo(found) < 0
                && (found.isIrreversible() || !defaults.gravest().isMutating());
    }

    private Declaration declared(String name) {
        return byTool.getOrDefault(name, Declaration.NOTHING);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeclaredContracts contracts
                && byTool.equals(contracts.byTool)
                && measured.equals(contracts.measured);
    }

    @Override
    public int hashCode() {
        return 31 * byTool.hashCode() + measured.hashCode();
    }
}
