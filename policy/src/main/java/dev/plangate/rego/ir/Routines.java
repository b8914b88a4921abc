package dev.plangate.rego.ir;

import dev.plangate.rego.value.Value;
import org.jspecify.annotations.Nullable;

/** What the class generated for a plan offers. */
interface Routines {
    /** Runs the entrypoint or rule with this index; null when it is undefined. */
    @Nullable
    Value run(Evaluation evaluation, int routine, @Nullable Value input, @Nullable Value data);
}
