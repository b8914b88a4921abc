package dev.plangate.rego.builtin;

import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.Value;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** All that a builtin may use besides its operands: one evaluation's step budget and its moment in time. */
public class Environment {
    private final Clock clock;
    private final long maxSteps;
    private long remainingSteps;
    private @Nullable Instant now;

    protected Environment(Clock clock, long maxSteps) {
        this.clock = clock;
        this.maxSteps = maxSteps;
        this.remainingSteps = maxSteps;
    }

    public final void spend(long steps) {
        remainingSteps -= steps;
        if (remainingSteps < 0) {
            throw exhausted();
        }
    }

    private Fault exhausted() {
        return Fault.limit("the evaluation needs more than its budget of " + maxSteps + " steps");
    }

    /** Equality, paid for. */
    public final boolean areEqual(Value a, Value b) {
        if (b instanceof BooleanValue second) {
            return a instanceof BooleanValue first && first.isTrue() == second.isTrue();
        }
        spend(Math.min(a.weight(), b.weight()) - 1);
        return a.equals(b);
    }

    final ZoneId zone() {
        return clock.getZone();
    }

    /** The same throughout one evaluation. */
    final Instant now() {
        if (now == null) {
            now = clock.instant();
        }
        return now;
    }
}
