package dev.plangate.plan;

import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A goal and its steps, indexed by server and tool. Immutable. */
public final class Plan {
    /** Up to this many steps for one tool are checked sooner than they are looked up. */
    private static final int FEW_STEPS = 4;

    private record ToolSteps(List<Step> steps, BitSet positions) {}

    private final @Nullable String goal;
    private final List<Step> steps;
    private final Map<String, Map<String, ToolSteps>> byServerAndTool = new HashMap<>();
    private final ConstraintIndex constraints;
    private final Set<String> awaited = new HashSet<>();
    private final Set<String> sources = new HashSet<>();
    private final Map<String, Step> byId = new HashMap<>();

    private Plan(@Nullable String goal, List<Step> steps) {
        this.goal = goal;
        this.steps = steps;
        this.constraints =
                new ConstraintIndex(steps.stream().map(Step::arguments).toList());
        for (int position = 0; position < steps.size(); position++) {
            Step step = steps.get(position);
            Map<String, ToolSteps> byTool = byServerAndTool.computeIfAbsent(step.server(), server -> new HashMap<>());
            for (String tool : step.tools()) {
                ToolSteps naming = byTool.computeIfAbsent(tool, name -> new ToolSteps(new ArrayList<>(), new BitSet()));
                naming.steps.add(step);
                naming.positions.set(position);
            }
            awaited.addAll(step.after());
            step.constraints().forEach(constraints -> sources.addAll(constraints.sources()));
            byId.put(step.id(), step);
        }
    }

    /** Reads {@code goal} and {@code steps} from a plan file or a token's claims, and ignores the other keys. */
    static Plan read(Field document, PlanLimits limits) {
        Field list = document.get("steps");
        if (!list.node().isArray() || list.node().isEmpty()) {
            throw list.error("expected a list of at least one step");
        }
        if (list.node().size() > limits.steps()) {
            throw list.error("has " + list.node().size() + " steps; the limit is " + limits.steps());
        }
        Map<String, Field> fields = new LinkedHashMap<>();
        List<Step> steps = new ArrayList<>();
        long patternBytes = 0;
        for (Field field : list.items()) {
            Step step = Step.read(field);
            patternBytes += step.patternBytes();
            Patterns.checkTotal(patternBytes, field);
            if (fields.putIfAbsent(step.id(), field) != null) {
                throw field.get("id").error("another step already has the id " + SafeText.quote(step.id()));
            }
            steps.add(step);
        }
        StepOrder.check(fields);
        for (Field step : fields.values()) {
            checkSources(step, fields.keySet(), limits);
            step.get("within").items().forEach(entry -> checkSources(entry, fields.keySet(), limits));
        }
        return new Plan(document.get("goal").orNull(Field::text), List.copyOf(steps));
    }

    private static void checkSources(Field holder, Set<String> ids, PlanLimits limits) {
        for (Field constraint : holder.get("arguments").entries().values()) {
            Field from = constraint.get("from");
            if (from.isPresent() && !limits.ledger()) {
                throw from.error("cannot be enforced, because this gateway keeps no ledger of results;"
                        + " use equals, one_of, under or pattern");
            }
            if (from.isPresent() && !ids.contains(from.text())) {
                throw from.error(
                        "no step has the id " + SafeText.quote(from.text()) + Spelling.suggestion(from.text(), ids));
            }
        }
    }

    public @Nullable String goal() {
        return goal;
    }

    public List<Step> steps() {
        return steps;
    }

    /** In plan order. */
    List<Step> stepsFor(String server, String tool) {
        ToolSteps naming = naming(server, tool);
        return naming == null ? List.of() : naming.steps;
    }

    /** In plan order. Every other step for the call's tool has a constraint that the call breaks. */
    List<Step> stepsThatMayCover(CallValues call) {
        ToolSteps naming =
                naming(call.call().tool().server(), call.call().tool().name());
        if (naming == null || naming.steps.size() <= FEW_STEPS) {
            return naming == null ? List.of() : naming.steps;
        }
        BitSet left = new BitSet();
        left.or(naming.positions);
        constraints.ruleOut(left, call);
        return left.stream().mapToObj(steps::get).toList();
    }

    private @Nullable ToolSteps naming(String server, String tool) {
        return byServerAndTool.getOrDefault(server, Map.of()).get(tool);
    }

    /** Whether another step's {@code after} names this one. */
    boolean isAwaited(Step step) {
        return awaited.contains(step.id());
    }

    /** Whether another step takes a value {@code from} this one, so that its results must be kept apart. */
    public boolean isSource(String step) {
        return sources.contains(step);
    }

    /** See {@link ArgumentConstraints#pins}. */
    public boolean pins(String step, String concreteName) {
        Step known = byId.get(step);
        return known != null && known.arguments().pins(concreteName);
    }
}
