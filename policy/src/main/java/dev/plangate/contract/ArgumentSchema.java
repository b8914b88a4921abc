package dev.plangate.contract;

import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A tool's input schema. It is compiled when first used, and is safe to share between threads. */
public final class ArgumentSchema {
    private final JsonNode schema;
    private volatile @Nullable Compiled compiled;

    /** Without a validator the schema is unusable, and the one note says why. */
    private record Compiled(Shape shape, @Nullable SchemaValidator validator, List<String> notes) {}

    private ArgumentSchema(JsonNode schema) {
        this.schema = schema;
    }

    /** Never fails: a schema that cannot be used refuses every call, and says so in its {@link #notes()}. */
    public static ArgumentSchema compile(JsonNode inputSchema) {
        return new ArgumentSchema(inputSchema);
    }

    /** A few reasons why these arguments are invalid; empty when they are valid. Absent arguments count as none. */
    public List<Reason> validate(JsonNode arguments) {
        JsonNode given = arguments.isMissingNode() || arguments.isNull() ? Json.object() : arguments;
        if (!given.isObject()) {
            return List.of(ReasonCode.ARGUMENTS_INVALID.because("The arguments must be an object. Send one."));
        }
        Compiled current = compiled();
        SchemaValidator validator = current.validator();
        if (validator == null) {
            return List.of(SchemaErrors.unusable(current.notes().get(0)));
        }
        AmbiguityScan scan = new AmbiguityScan();
        Reason ambiguity = scan.firstIn(given, current.shape());
        return ambiguity == null ? validator.validate(given, scan.values()) : List.of(ambiguity);
    }

    /** The arguments with omitted ones at their defaults. The given tree is never changed. */
    public JsonNode withDefaults(JsonNode arguments) {
        return compiled().shape().withDefaults(arguments, false);
    }

    /** Also with null members at their defaults, as many servers take them. Gives the same tree when it gains nothing. */
    public JsonNode withDefaultsForNulls(JsonNode arguments) {
        return compiled().shape().withDefaults(arguments, true);
    }

    /** What an admin should know: the parts of the schema that are skipped, or why it cannot be used. */
    public List<String> notes() {
        return compiled().notes();
    }

    /** The top-level names that the schema describes. */
    public Collection<String> argumentNames() {
        return compiled().shape().names();
    }

    boolean describes(ArgumentPath argument) {
        return compiled().shape().describes(argument.segments());
    }

    /** Racing threads may each compile; their results are alike. */
    private Compiled compiled() {
        Compiled current = compiled;
        if (current == null) {
            current = compileNow();
            compiled = current;
        }
        return current;
    }

    private Compiled compileNow() {
        try {
            PreparedSchema prepared = new PreparedSchema(schema);
            return new Compiled(ShapeBuilder.build(schema), SchemaValidator.of(prepared.json()), prepared.notes());
        } catch (RuntimeException e) {
            return new Compiled(Shape.UNDESCRIBED, null, List.of(SchemaErrors.causeOf(e)));
        }
    }
}
