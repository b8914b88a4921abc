package dev.plangate.gate;

import dev.plangate.contract.Tool;
import dev.plangate.rego.Verdict;
import org.jspecify.annotations.Nullable;

/** A call that plan and policy do not deny. {@code charge} is null for an unplanned one. */
record Judgement(Reading reading, Plans.@Nullable Charge charge, Verdict verdict) {
    Tool tool() {
        return reading.call().tool();
    }
}
