package dev.plangate.rego.builtin;

import dev.plangate.rego.value.Value;
import org.jspecify.annotations.Nullable;

/** One built-in function. A record, because the JIT trusts a record's fields and so can inline the body. */
public record Builtin(String name, Definition definition) {
    public static final int MAX_ARITY = 4;

    /** New parts cost more than the reading of old ones, because they take memory. */
    static final int STEPS_PER_NEW_PART = 4;

    interface Body {
        /** Null when the result is undefined. */
        @Nullable
        Value apply(Operands in);
    }

    record Definition(int arity, boolean paysItself, Body body) {}

    /**
     * A builtin that is charged the weight of its operands and its result. Where its work or its result can be much
     * larger than its operands, the body pays for that first.
     */
    static Definition linear(int arity, Body body) {
        return new Definition(arity, false, body);
    }

    /** A builtin that touches only a little of its operands, and pays for just that. */
    static Definition selfPaying(int arity, Body body) {
        return new Definition(arity, true, body);
    }

    public int arity() {
        return definition.arity();
    }

    /** Operands beyond the arity are ignored. Gives null for undefined, and throws a {@link Fault} for an error. */
    public @Nullable Value call(Environment environment, Value a, Value b, Value c, Value d) {
        if (!definition.paysItself()) {
            environment.spend((long) a.weight() + b.weight() + c.weight() + d.weight());
        }
        Value result = definition.body().apply(new Operands(environment, a, b, c, d));
        if (!definition.paysItself() && result != null) {
            environment.spend((long) result.weight() * STEPS_PER_NEW_PART);
        }
        return result;
    }
}
