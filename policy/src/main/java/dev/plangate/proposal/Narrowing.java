package dev.plangate.proposal;

import dev.plangate.card.Bound;
import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import dev.plangate.document.Ascii;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Holds a step against one tool under one grant, which must cover the whole of a call. */
final class Narrowing {
    private final ProposedStep step;
    private final Ground ground;
    private final Tool tool;
    private final JsonNode granted;
    private final List<Bound> bounds = new ArrayList<>();
    private final ObjectNode narrower = Json.object();
    private boolean cut;

    Narrowing(ProposedStep step, Ground ground) {
        this.step = step;
        this.ground = ground;
        this.tool = ground.tool();
        this.granted = ground.grantedArguments();
    }

    Reach reach() throws Impossible {
        List<String> foreign = new ArrayList<>();
        for (Map.Entry<String, JsonNode> argument : step.arguments().properties()) {
            if (ArgumentNames.isOf(tool, ArgumentPath.parse(argument.getKey()))
                    || tool.schema().argumentNames().isEmpty()) {
                narrow(argument.getKey(), argument.getValue());
            } else {
                foreign.add(argument.getKey());
            }
        }
        for (Map.Entry<ArgumentPath, Role> role : tool.contract().roles().entrySet()) {
            String name = role.getKey().toString();
            if (ArgumentNames.mustBeNamed(role.getValue()) && !isBound(name) && isInsideNamed(name)) {
                narrow(name, inherited(role.getKey()));
            }
        }
        List<Consequence> asked = StepTiers.of(step, ground, bounds);
        List<Consequence> tiers = StepTiers.granted(asked, ground);
        boolean mustNameAll = tiers.get(0).isMutating() && !step.otherArguments();
        checkNamed(mustNameAll);
        for (Map.Entry<String, JsonNode> demand : granted.properties()) {
            if (!isBound(demand.getKey()) && tool.hasArgument(ArgumentPath.parse(demand.getKey()))) {
                meetDemand(demand.getKey(), demand.getValue(), mustNameAll);
            }
        }
        // The card shows these for the step's other tools only, so this one may not be sent them.
        foreign.forEach(name -> narrower.set(name, Constraints.absent()));
        return new Reach(ground, List.copyOf(bounds), narrower, cut, tiers, !tiers.equals(asked));
    }

    private void narrow(String name, JsonNode asked) throws Impossible {
        JsonNode demand = granted.propertyStream()
                .filter(entry -> ArgumentNames.same(entry.getKey(), name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Constraints.any());
        ObjectNode more = new ArgumentNarrowing(ground, name, asked, demand).narrower();
        Role role = ArgumentNames.roleOf(tool, name);
        ObjectNode left = (ObjectNode) asked.deepCopy();
        ObjectNode besides = Json.object();
        if (!more.isEmpty()) {
            narrower.set(name, more);
            cut |= role == null || !role.isPath() || !new Folders(ground).onlySaysWhere(more, asked);
            for (String key : List.of("glob", "pattern")) {
                if (left.has(key) && more.has(key)) {
                    besides.set(key, left.path(key));
                }
            }
            if (more.has("one_of")) {
                left.retain("max_items", "optional", "from");
            }
            left.setAll(more);
        }
        bounds.add(new Bound(name, role, tidy(left, role)));
        if (!besides.isEmpty()) {
            bounds.add(new Bound(name, role, besides.put("optional", Constraints.isOptional(asked))));
        }
    }

    /** The card shows where a path really lies, however many dots and slashes the agent wrote it with. */
    private ObjectNode tidy(ObjectNode constraint, @Nullable Role role) {
        if (!Constraints.isOpen(constraint)) {
            constraint.remove("any");
        }
        if (constraint.has("under")) {
            constraint.set(
                    "under",
                    Json.array(Constraints.texts(constraint, "under").stream()
                            .map(this::place)
                            .distinct()
                            .toList()));
        }
        for (String key : List.of("equals", "one_of")) {
            if (role != null && role.isPath() && constraint.has(key)) {
                constraint.set(key, places(constraint.path(key)));
            }
        }
        return constraint;
    }

    private JsonNode places(JsonNode value) {
        if (value.isArray()) {
            return Json.array().addAll(value.valueStream().map(this::places).toList());
        }
        return value.isString() ? StringNode.valueOf(place(value.stringValue())) : value;
    }

    private String place(String path) {
        return ground.spellings(path).stream().findFirst().orElse(path);
    }

    /** What a constraint on a list or an object says of a target inside it. */
    private ObjectNode inherited(ArgumentPath target) {
        for (Bound outer : bounds) {
            List<JsonNode> options = Constraints.options(outer.constraint());
            if (options != null
                    && ArgumentNames.holds(outer.argument(), target.toString())
                    && !hasIndex(outer.argument())) {
                List<JsonNode> values = options.stream()
                        .map(option ->
                                tool.schema().withDefaultsForNulls(ArgumentNames.holding(outer.argument(), option)))
                        .flatMap(arguments -> target.selectItems(arguments).stream())
                        .map(Argument::value)
                        .distinct()
                        .toList();
                return values.isEmpty()
                        ? Constraints.absent()
                        : Constraints.oneOf(values).put("optional", true);
            }
        }
        return Constraints.any().put("optional", true);
    }

    private void checkNamed(boolean mustNameAll) throws Impossible {
        Set<String> unnamed = new LinkedHashSet<>();
        SchemaView schema = ground.schema();
        tool.contract().roles().forEach((path, role) -> {
            String name = path.toString();
            boolean used =
                    !schema.defaultOf(name).isMissingNode() || (schema.requires(name) && !schema.admitsNull(name));
            if (ArgumentNames.mustBeNamed(role) && used && !namesPartOf(name) && !isInsideNamed(name)) {
                unnamed.add(name);
            }
        });
        if (mustNameAll) {
            schema.requiredLeaves().stream()
                    .filter(name ->
                            !isFree(name) && unnamed.stream().noneMatch(other -> ArgumentNames.overlap(other, name)))
                    .forEachOrdered(unnamed::add);
        }
        if (!unnamed.isEmpty()) {
            throw new Impossible(Refusals.unnamed(List.copyOf(unnamed)));
        }
    }

    /** For an argument that the grant constrains and the step does not name. */
    private void meetDemand(String name, JsonNode demand, boolean mustNameAll) throws Impossible {
        Role role = ArgumentNames.roleOf(tool, name);
        if (isFree(name) || (!mustNameAll && !ArgumentNames.mustBeNamed(role))) {
            if (!demand.has("any") || !Constraints.isOpen(demand) || demand.has("max_items")) {
                narrower.set(name, demand);
                cut = true;
                bounds.add(new Bound(name, role, demand));
            }
            return;
        }
        if (!name.contains("/")
                && !Constraints.compile(name, demand)
                        .violations(Call.of(tool, Json.object(), ground.pinned().paths()))
                        .isEmpty()) {
            throw new Impossible(Refusals.byGrant(name, demand).words(" The step must name that argument."));
        }
    }

    /** Whether a call may send something at this name without its being named by itself. */
    private boolean isFree(String name) {
        return step.arguments().propertyNames().stream().anyMatch(named -> ArgumentNames.overlap(named, name))
                || tool.contract().roles().entrySet().stream()
                        .anyMatch(role -> role.getValue() == Role.PAYLOAD
                                && ArgumentNames.overlap(role.getKey().toString(), name));
    }

    private boolean isBound(String name) {
        return bounds.stream().anyMatch(bound -> ArgumentNames.same(bound.argument(), name));
    }

    private boolean namesPartOf(String name) {
        return step.arguments().propertyNames().stream().anyMatch(named -> ArgumentNames.holds(name, named));
    }

    /** A limit on a list's length alone names nothing inside its objects. */
    private boolean isInsideNamed(String name) {
        return step.arguments()
                .propertyStream()
                .filter(named -> named.getValue().has("any") || !Constraints.isOpen(named.getValue()))
                .filter(named -> !ArgumentNames.holds(name, named.getKey())
                        || named.getKey().contains("*"))
                .anyMatch(named -> ArgumentNames.holds(named.getKey(), name));
    }

    private static boolean hasIndex(String name) {
        return ArgumentPath.parse(name).segments().stream().anyMatch(Ascii::isDigits);
    }
}
