package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Role;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.Fact;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.PathReading;
import dev.plangate.facts.UrlFact;
import dev.plangate.facts.UrlReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A call with its facts indexed by concrete name, shared by every constraint that judges it. */
final class CallValues {
    private final Call call;
    private final BiPredicate<String, Argument> heldByStep;
    private final Map<String, List<Fact>> facts = new HashMap<>();
    private final Map<ArgumentPath, List<Argument>> selections = new HashMap<>();
    private final Map<String, List<PathReading>> readings = new HashMap<>();
    private @Nullable CallFolders folders;
    private @Nullable CallValues withoutNulls;
    private @Nullable CallValues filled;

    /** Outside a plan no value comes from a step. */
    CallValues(Call call) {
        this(call, (step, value) -> false);
    }

    CallValues(Call call, BiPredicate<String, Argument> heldByStep) {
        this.call = call;
        this.heldByStep = heldByStep;
        for (Fact fact : call.literalFacts().all()) {
            facts.computeIfAbsent(fact.argument(), name -> new ArrayList<>(1)).add(fact);
        }
    }

    Call call() {
        return call;
    }

    boolean cameFrom(String step, Argument value) {
        return heldByStep.test(step, value);
    }

    /** Looked up once, however many steps name it. */
    List<Argument> select(ArgumentPath path) {
        List<Argument> selected = selections.get(path);
        if (selected == null) {
            selected = path.select(call.arguments());
            selections.put(path, selected);
        }
        return selected;
    }

    /** Text read as a path whatever its role, once for all steps. Throws as {@link PathReader#read} does. */
    List<PathReading> readingsOf(Argument text) {
        PathFact fact = fact(text.name(), PathFact.class);
        return fact != null
                ? fact.readings()
                : readings.computeIfAbsent(text.value().stringValue(), path -> PathReader.read(path, call.paths()));
    }

    /** Text read as a URL whatever its role. Throws as {@link UrlReader#read} does. */
    UrlFact urlOf(Argument text) {
        UrlFact fact = fact(text.name(), UrlFact.class);
        return fact != null ? fact : UrlReader.read(text.name(), text.value().stringValue());
    }

    CallFolders folders() {
        if (folders == null) {
            folders = new CallFolders(call.paths());
        }
        return folders;
    }

    /** None for a value with no role; several when roles overlap. */
    List<Fact> facts(String name) {
        return facts.getOrDefault(name, List.of());
    }

    <F extends Fact> @Nullable F fact(String name, Class<F> type) {
        for (Fact fact : facts(name)) {
            if (type.isInstance(fact)) {
                return type.cast(fact);
            }
        }
        return null;
    }

    /** Whether the value has a role but no fact, so that its text says nothing sure of where it leads. */
    boolean isUnreadable(String name) {
        List<Reason> refusals = call.literalFacts().unreadable();
        return !refusals.isEmpty() && refusals.stream().anyMatch(reason -> name.equals(reason.argument()));
    }

    /** The distinct places that a path may lead to, the plain one first. */
    static List<String> places(List<PathReading> readings) {
        return readings.size() == 1
                ? List.of(readings.get(0).path())
                : readings.stream().map(PathReading::path).distinct().toList();
    }

    /** Null, an empty list, or the empty default by which schemas say "not given". */
    boolean isBlank(Argument argument) {
        JsonNode value = argument.value();
        if (value.isString()) {
            return value.stringValue().isEmpty() && facts(argument.name()).isEmpty() && !call.wasSent(argument.name());
        }
        return value.isNull() || (value.isArray() && value.isEmpty());
    }

    /** Many servers take null for an omission. Gives the default that would then apply, unless it is blank too. */
    @Nullable
    Argument defaultBehind(Argument argument) {
        if (!argument.value().isNull()) {
            return null;
        }
        CallValues omitted = withoutNulls();
        Argument fallback =
                new Argument(argument.name(), ArgumentPath.valueAt(omitted.call.arguments(), argument.name()));
        return fallback.value().isMissingNode() || omitted.isBlank(fallback) ? null : fallback;
    }

    /** The same call with its null members omitted, in which {@link #defaultBehind} finds its values. */
    CallValues withoutNulls() {
        if (withoutNulls == null) {
            withoutNulls = new CallValues(Call.of(call.tool(), dropNulls(call.sent()), call.paths()), heldByStep);
        }
        return withoutNulls;
    }

    /** The values at this name that the call lacks, but that the default of a null or omitted parent supplies. */
    List<Argument> selectInParentDefaults(ArgumentPath path) {
        if (path.segments().size() == 1 || filled().equals(this)) {
            return List.of();
        }
        return filled().select(path).stream()
                .filter(value ->
                        ArgumentPath.valueAt(call.arguments(), value.name()).isMissingNode()
                                && !filled().isBlank(value))
                .toList();
    }

    /** The call as policy reads it, in which {@link #selectInParentDefaults} finds its values. */
    @SuppressWarnings("ReferenceEquality") // A tree that gains nothing is handed back itself.
    CallValues filled() {
        if (filled == null) {
            JsonNode arguments = call.tool().schema().withDefaultsForNulls(call.arguments());
            filled = arguments == call.arguments() ? this : new CallValues(call.judgedAt(arguments), heldByStep);
        }
        return filled;
    }

    private static JsonNode dropNulls(JsonNode value) {
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream().map(CallValues::dropNulls).toList());
        }
        if (!value.isObject()) {
            return value;
        }
        ObjectNode kept = Json.object();
        value.forEachEntry((key, member) -> {
            if (!member.isNull()) {
                kept.set(key, dropNulls(member));
            }
        });
        return kept;
    }

    /** Whether no message may show this value, nor what it was compared with. */
    boolean isPayload(String name) {
        if (!facts(name).isEmpty()) {
            return false;
        }
        for (Map.Entry<ArgumentPath, Role> role : call.tool().contract().roles().entrySet()) {
            if (role.getValue() == Role.PAYLOAD && role.getKey().covers(name)) {
                return true;
            }
        }
        return false;
    }
}
