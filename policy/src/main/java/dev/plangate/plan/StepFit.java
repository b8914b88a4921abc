package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Role;
import dev.plangate.document.CaseFold;
import dev.plangate.facts.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * One step held against one call: the constraints that the call breaks, and the arguments that the step should have
 * named. A value counts as named only if a constraint really selected and judged it.
 */
final class StepFit {
    private static final int MOST_UNNAMED = 10;

    private final Step step;
    private final CallValues values;
    private final Call call;
    private final List<Violation> violations = new ArrayList<>(0);

    /** By concrete name, each value that a constraint selected, and whether one speaks for its members too. */
    private final Map<String, Boolean> judged = new HashMap<>();

    private boolean exact = true;

    private StepFit(Step step, CallValues values) {
        this.step = step;
        this.values = values;
        this.call = values.call();
    }

    static StepFit of(Step step, CallValues values) {
        StepFit fit = new StepFit(step, values);
        fit.checkConstraints();
        fit.checkNaming();
        return fit;
    }

    Step step() {
        return step;
    }

    /** Empty when the step covers the call. */
    List<Violation> violations() {
        return violations;
    }

    /** Whether the signer saw this very call: every argument, payloads too, is given by a required {@code equals}. */
    boolean fixesEveryArgument() {
        if (!exact || step.allowsOtherArguments()) {
            return false;
        }
        Set<String> unnamed = new HashSet<>();
        addUnnamedArguments(judged::containsKey, false, unnamed);
        return unnamed.isEmpty();
    }

    private void checkConstraints() {
        for (NamedArgument argument : step.arguments().named()) {
            Constraint constraint = argument.constraint();
            List<Argument> selected = argument.path().select(call.arguments());
            Violation violation = argument.check(selected, values);
            if (violation != null) {
                violations.add(violation);
            }
            for (Argument value : selected) {
                judged.merge(value.name(), constraint.reachesInside(), Boolean::logicalOr);
            }
            exact = exact && !constraint.optional() && constraint.fixes(selected);
        }
    }

    private void checkNaming() {
        boolean namesAll = call.tool().contract().consequence().isMutating() && !step.allowsOtherArguments();
        Set<String> payloads = new HashSet<>();
        Set<String> unnamed = new LinkedHashSet<>();
        call.tool().contract().roles().forEach((path, role) -> {
            if (role == Role.PAYLOAD) {
                if (namesAll) {
                    path.select(call.arguments()).forEach(payload -> payloads.add(payload.name()));
                }
            } else if (role != Role.GATE || namesAll) {
                addUnnamedValues(path, role, unnamed);
            }
        });
        if (namesAll) {
            addUnnamedArguments(name -> judged.containsKey(name) || payloads.contains(name), true, unnamed);
        }
        for (String name : unnamed) {
            violations.add(new Violation(
                    name,
                    step.rule() + ".arguments",
                    () -> call.wasSent(name)
                            ? "is not named by the step, so it may not be sent"
                            : "is not named by the step, yet has a default that the call would use"));
        }
    }

    /** Values with a role must be named even inside a payload, and all but a gate even at their default. */
    private void addUnnamedValues(ArgumentPath path, Role role, Set<String> unnamed) {
        for (Argument value : path.select(call.arguments())) {
            if (judged.containsKey(value.name()) || isInsideJudged(value.name())) {
                continue;
            }
            boolean used = !values.isBlank(value) || values.defaultBehind(value) != null;
            if (used && (role != Role.GATE || call.wasSent(value.name()))) {
                addUnnamed(value.name(), value.value(), judged::containsKey, unnamed);
            }
        }
    }

    private boolean isInsideJudged(String name) {
        for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
            if (judged.getOrDefault(name.substring(0, slash), false)) {
                return true;
            }
        }
        return false;
    }

    private void addUnnamedArguments(Predicate<String> isSettled, boolean payloadsAreFree, Set<String> unnamed) {
        for (Map.Entry<String, JsonNode> member : call.sent().properties()) {
            String name = Argument.nameOf("", member.getKey());
            JsonNode node = member.getValue();
            // An empty holder of named parts is the same as leaving those parts out.
            boolean holdsNothing =
                    node.isContainer() && node.isEmpty() && hasNamedParts(member.getKey(), payloadsAreFree);
            if (!holdsNothing) {
                addUnnamed(name, node, isSettled, unnamed);
            }
        }
    }

    private boolean hasNamedParts(String key, boolean payloadsAreFree) {
        String folded = CaseFold.of(key);
        Predicate<ArgumentPath> leadsThrough = path -> {
            String first = path.segments().get(0);
            return path.segments().size() > 1
                    && (first.equals("*") || CaseFold.of(first).equals(folded));
        };
        return step.arguments().named().stream().map(NamedArgument::path).anyMatch(leadsThrough)
                || (payloadsAreFree
                        && call.tool().contract().roles().entrySet().stream()
                                .anyMatch(role -> role.getValue() == Role.PAYLOAD && leadsThrough.test(role.getKey())));
    }

    private static void addUnnamed(String name, JsonNode node, Predicate<String> isSettled, Set<String> unnamed) {
        if (isSettled.test(name) || unnamed.size() >= MOST_UNNAMED) {
            return;
        }
        // The members of an empty key would share their names with top-level arguments.
        if (!node.isContainer() || node.isEmpty() || name.isEmpty()) {
            unnamed.add(name);
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                addUnnamed(name + "/" + i, node.get(i), isSettled, unnamed);
            }
        } else {
            for (Map.Entry<String, JsonNode> member : node.properties()) {
                addUnnamed(Argument.nameOf(name, member.getKey()), member.getValue(), isSettled, unnamed);
            }
        }
    }
}
