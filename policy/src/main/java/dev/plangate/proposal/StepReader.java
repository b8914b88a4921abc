package dev.plangate.proposal;

import dev.plangate.card.Sentence;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.plan.ArgumentConstraints;
import dev.plangate.plan.Names;
import dev.plangate.plan.Step;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Reads one step of a proposal. What it gives is complete only if it reported no fault. */
final class StepReader {
    private static final List<String> KEYS =
            List.of("id", "title", "server", "tool", "need", "arguments", "other_arguments", "max_calls", "after");
    private static final int LONGEST_PROSE = 2_000;
    private static final int MOST_ARGUMENTS = 100;
    private static final int MOST_OPERANDS = 200;

    private final Field step;
    private final int number;
    private final ToolFinder finder;
    private final Faults faults;
    private final String id;
    private @Nullable Sentence noTool;

    StepReader(Field step, int number, ToolFinder finder, Faults faults) {
        this.step = step;
        this.number = number;
        this.finder = finder;
        this.faults = faults;
        this.id = Objects.requireNonNullElse(faults.read(null, step.get("id"), StepReader::id), "step" + number);
    }

    static String prose(Field field) {
        if (field.text().length() > LONGEST_PROSE) {
            throw field.error("is longer than " + LONGEST_PROSE + " characters");
        }
        return field.text();
    }

    private static String id(Field field) {
        return field.node().isIntegralNumber() ? field.node().asString() : Names.read(field);
    }

    ProposedStep read() {
        faults.allowOnly(id, step, KEYS);
        String need = read("need", StepReader::prose);
        List<PinnedTool> tools = tools(need);
        return new ProposedStep(
                number,
                id,
                read("title", StepReader::prose),
                need,
                tools,
                noTool,
                arguments(tools),
                read("other_arguments", Step::readOtherArguments) != null,
                read("max_calls", field -> (int) field.integer(1, Integer.MAX_VALUE)),
                Objects.requireNonNullElse(read("after", field -> field.list(StepReader::id)), List.<String>of())
                        .stream()
                        .distinct()
                        .toList());
    }

    private <T> @Nullable T read(String key, Function<Field, T> reader) {
        return faults.read(id, step.get(key), reader);
    }

    private List<PinnedTool> tools(@Nullable String need) {
        String server = read("server", Names::read);
        List<Field> names = step.get("tool").items();
        if (names.isEmpty() && need != null) {
            noTool = finder.nothingMeets(need);
        } else if (names.isEmpty()) {
            faults.add(id, step.get("tool"), "missing; give a tool's name, or say in need what the step requires");
        }
        Map<String, PinnedTool> tools = new LinkedHashMap<>();
        Map<Field, String> unknown = new LinkedHashMap<>();
        for (Field field : names.subList(0, Math.min(names.size(), MOST_OPERANDS))) {
            String name = faults.require(id, field, Names::read);
            List<PinnedTool> found = name == null ? List.of() : finder.find(server, name);
            found.forEach(pinned -> tools.putIfAbsent(ToolFinder.fullName(pinned), pinned));
            if (name != null && found.isEmpty()) {
                unknown.put(field, name);
            }
        }
        if (names.size() > MOST_OPERANDS) {
            faults.add(id, step.get("tool"), "has more than " + MOST_OPERANDS + " names; use a glob");
        }
        // A step that has other tools is possible, so an unknown name among them is only a slip.
        if (!tools.isEmpty()) {
            unknown.forEach((field, name) ->
                    faults.add(id, field, finder.noSuchTool(server, name).text()));
        } else if (!unknown.isEmpty()) {
            noTool = finder.noSuchTool(server, unknown.values().iterator().next());
        }
        List<String> servers = tools.values().stream()
                .map(pinned -> pinned.tool().server())
                .distinct()
                .toList();
        if (servers.size() > 1) {
            faults.add(
                    id,
                    step.get("server"),
                    "a step uses one server, but its tools are on " + SafeText.excerpt(String.join(" and ", servers))
                            + "; name one, or write a step for each");
        }
        return List.copyOf(tools.values());
    }

    private ObjectNode arguments(List<PinnedTool> tools) {
        ObjectNode arguments = Json.object();
        Map<String, Field> entries = Objects.requireNonNullElse(read("arguments", Field::entries), Map.of());
        if (entries.size() > MOST_ARGUMENTS) {
            faults.add(id, step.get("arguments"), "names more than " + MOST_ARGUMENTS + " arguments");
            return arguments;
        }
        entries.forEach((name, constraint) -> {
            if (faults.require(id, constraint, field -> checked(name, field)) != null) {
                arguments.set(name, constraint.node().deepCopy());
                checkName(ArgumentPath.parse(name), constraint, tools);
            }
        });
        return arguments;
    }

    private static Field checked(String name, Field constraint) {
        if (!constraint.node().isObject()) {
            throw constraint.error("expected a constraint and not a bare value; write {\"equals\": VALUE}");
        }
        constraint.entries().forEach((key, operand) -> {
            if (!key.equals("equals") && operand.node().size() > MOST_OPERANDS) {
                throw operand.error("has more than " + MOST_OPERANDS + " values; use under, hosts or glob");
            }
        });
        ArgumentConstraints.check(name, constraint);
        return constraint;
    }

    /** A constraint on a misspelt name would bind nothing, while the card would seem to say that it does. */
    private void checkName(ArgumentPath name, Field constraint, List<PinnedTool> tools) {
        if (faults.isFull() || tools.stream().anyMatch(pinned -> ArgumentNames.isOf(pinned.tool(), name))) {
            return;
        }
        Set<String> known = new LinkedHashSet<>();
        tools.forEach(pinned -> known.addAll(new SchemaView(pinned.tool()).names()));
        if (!known.isEmpty()) {
            faults.add(
                    id,
                    constraint,
                    (tools.size() == 1 ? "the tool has no" : "none of the step's tools has") + " such argument"
                            + Spelling.suggestion(name.toString(), known));
        }
    }
}
