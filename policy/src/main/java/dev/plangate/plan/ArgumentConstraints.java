package dev.plangate.plan;

import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The {@code arguments} of a step or a grant: constraints by nested name. Immutable. */
public final class ArgumentConstraints {
    public static final ArgumentConstraints NONE = new ArgumentConstraints(List.of(), 0, Json.object());

    private final List<NamedArgument> named;
    private final long patternBytes;
    private final JsonNode written;
    private final boolean readsPaths;

    private ArgumentConstraints(List<NamedArgument> named, long patternBytes, JsonNode written) {
        this.named = named;
        this.written = written;
        this.patternBytes = patternBytes;
        this.readsPaths = named.stream()
                .flatMap(argument -> argument.constraint().conditions().stream())
                .anyMatch(Under.class::isInstance);
    }

    /** The field may be absent. */
    public static ArgumentConstraints read(Field arguments) {
        List<NamedArgument> named = new ArrayList<>();
        long patternBytes = 0;
        for (Map.Entry<String, Field> entry : arguments.entries().entrySet()) {
            NamedArgument argument = NamedArgument.read(entry.getKey(), entry.getValue());
            for (Condition condition : argument.constraint().conditions()) {
                patternBytes += condition instanceof Matches matches ? Patterns.bytes(matches.pattern()) : 0;
                patternBytes += condition instanceof Globs globs
                        ? 2 * Patterns.bytes(globs.asPath().pattern())
                        : 0;
            }
            Patterns.checkTotal(patternBytes, entry.getValue());
            named.add(argument);
        }
        return named.isEmpty()
                ? NONE
                : new ArgumentConstraints(
                        List.copyOf(named), patternBytes, arguments.node().deepCopy());
    }

    /** Throws what {@link #read} would for this one argument. */
    public static void check(String name, Field constraint) {
        NamedArgument.read(name, constraint);
    }

    /** As they were written. */
    public JsonNode toJson() {
        return written.deepCopy();
    }

    public boolean isEmpty() {
        return named.isEmpty();
    }

    /**
     * As a grant's rule: an {@code argument_denied} reason for each constraint that the call breaks. A constraint
     * applies wherever the tool has its argument or the call sends it, and other arguments are free.
     */
    public List<Reason> violations(Call call) {
        return named.isEmpty() ? List.of() : asGrantsReasons(brokenBy(new CallValues(call)));
    }

    /** At most one for each argument. */
    List<Violation> brokenBy(CallValues call) {
        List<Violation> broken = new ArrayList<>(0);
        for (NamedArgument argument : named) {
            Violation violation = argument.check(call.select(argument.path()), call);
            if (violation != null) {
                broken.add(violation);
            }
        }
        return broken;
    }

    static List<Reason> asGrantsReasons(List<Violation> broken) {
        return broken.isEmpty()
                ? List.of()
                : broken.stream()
                        .map(violation -> violation.toReason(
                                ReasonCode.ARGUMENT_DENIED,
                                "The grant does not allow this call",
                                "Change the argument, or ask an admin to widen the grant."))
                        .toList();
    }

    /** Whether judging may block on the disk even for a tool that has no argument with a path's role. */
    public boolean touchesDisk(PathContext paths) {
        return readsPaths && paths.local();
    }

    /** Whether whoever wrote these chose this value, or the step that it must come {@code from}. */
    public boolean pins(String concreteName) {
        for (NamedArgument argument : named) {
            for (Condition condition : argument.constraint().conditions()) {
                if ((condition instanceof OneOf || condition instanceof From)
                        && argument.path().covers(concreteName)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The steps that values are taken {@code from}. */
    List<String> sources() {
        return named.stream()
                .flatMap(argument -> argument.constraint().conditions().stream())
                .flatMap(condition -> condition instanceof From from ? Stream.of(from.step()) : Stream.empty())
                .toList();
    }

    List<NamedArgument> named() {
        return named;
    }

    long patternBytes() {
        return patternBytes;
    }
}
