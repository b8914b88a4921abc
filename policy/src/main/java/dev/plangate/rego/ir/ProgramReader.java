package dev.plangate.rego.ir;

import dev.plangate.document.SafeText;
import dev.plangate.rego.builtin.Builtin;
import dev.plangate.rego.builtin.Builtins;
import dev.plangate.rego.ir.Instruction.BuiltinCallee;
import dev.plangate.rego.ir.Instruction.Callee;
import dev.plangate.rego.ir.Instruction.RoutineCallee;
import dev.plangate.rego.ir.Program.Site;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** Reads a plan's tables of strings, files, builtins and functions, and has each routine's statements read. */
final class ProgramReader {
    private static final List<Integer> INPUT_AND_DATA = List.of(0, 1);
    private static final int MAX_PARAMETERS = 100;

    private final List<StringValue> strings = new ArrayList<>();
    private final List<String> files = new ArrayList<>();
    private final Map<String, Builtin> builtins = new HashMap<>();
    private final Map<String, Integer> functions = new HashMap<>();
    private final List<List<Integer>> parameters = new ArrayList<>();
    private final List<Site> sites = new ArrayList<>(List.of(new Site("<query>", 0, 0)));

    private ProgramReader() {}

    static Program read(JsonNode plan) {
        return new ProgramReader().program(new IrNode(plan, "the top level"));
    }

    private Program program(IrNode plan) {
        readStatic(plan.object("static"));
        List<IrNode> declared = plan.has("funcs") ? plan.object("funcs").objects("funcs") : List.of();
        Map<Value, Integer> rulesByPath = new HashMap<>();
        for (IrNode function : declared) {
            declare(function, rulesByPath);
        }
        List<Routine> routines = new ArrayList<>();
        for (IrNode function : declared) {
            List<Integer> own = parameters.get(routines.size());
            routines.add(new Routine(own, StatementReader.read(this, function), own.size() == INPUT_AND_DATA.size()));
        }
        Map<String, Integer> entrypoints = new LinkedHashMap<>();
        for (IrNode entrypoint : plan.object("plans").objects("plans")) {
            if (entrypoints.put(entrypoint.text("name"), routines.size()) != null) {
                throw entrypoint.malformed(SafeText.quote(entrypoint.text("name")) + " is declared twice");
            }
            routines.add(new Routine(INPUT_AND_DATA, StatementReader.read(this, entrypoint), false));
        }
        if (entrypoints.isEmpty()) {
            throw plan.malformed("there is no entrypoint");
        }
        return new Program(routines, entrypoints, rulesByPath, sites);
    }

    private void readStatic(IrNode tables) {
        for (IrNode string : tables.objects("strings")) {
            // Interned, so that a key written as a Java literal matches by identity.
            strings.add(StringValue.of(string.text("value").intern()));
        }
        for (IrNode file : tables.objects("files")) {
            files.add(file.text("value"));
        }
        Set<String> unsupported = new TreeSet<>();
        for (IrNode declared : tables.objects("builtin_funcs")) {
            String name = declared.text("name");
            Builtins.named(name)
                    .ifPresentOrElse(
                            builtin -> builtins.put(name, builtin), () -> unsupported.add(SafeText.excerpt(name)));
        }
        if (!unsupported.isEmpty()) {
            throw new InvalidPolicyException("the policy needs " + String.join(", ", unsupported)
                    + ", which the embedded evaluator does not have; run it on an OPA server (policy.opa) instead");
        }
    }

    private void declare(IrNode function, Map<Value, Integer> rulesByPath) {
        String name = function.text("name");
        List<Integer> own = function.indexes("params");
        if (functions.put(name, parameters.size()) != null) {
            throw function.malformed(SafeText.quote(name) + " is declared twice");
        }
        if (own.size() < INPUT_AND_DATA.size()
                || own.size() > MAX_PARAMETERS
                || Set.copyOf(own).size() != own.size()) {
            throw function.malformed(SafeText.quote(name) + " needs 2 to " + MAX_PARAMETERS + " distinct parameters");
        }
        if (own.size() == INPUT_AND_DATA.size()) {
            rulesByPath.put(ArrayValue.ofStrings(function.texts("path")), parameters.size());
        }
        parameters.add(own);
    }

    StringValue string(int index, IrNode user) {
        if (index >= strings.size()) {
            throw user.malformed("there is no string " + index);
        }
        return strings.get(index);
    }

    Callee callee(IrNode call, int operands) {
        String name = call.text("func");
        Integer function = functions.get(name);
        Builtin builtin = builtins.get(name);
        if (function != null && parameters.get(function).size() == operands) {
            return new RoutineCallee(function);
        }
        if (builtin != null && builtin.arity() == operands) {
            return new BuiltinCallee(builtin);
        }
        throw call.malformed("no function " + SafeText.quote(name) + " with " + operands + " parameters is declared");
    }

    /** Locations only serve messages, so a missing or wrong one is no reason to refuse a plan. */
    int site(IrNode statement) {
        JsonNode json = statement.json();
        int file = json.path("file").asInt(-1);
        String name = file >= 0 && file < files.size() ? files.get(file) : "<unknown>";
        sites.add(new Site(name, json.path("row").asInt(0), json.path("col").asInt(0)));
        return sites.size() - 1;
    }
}
