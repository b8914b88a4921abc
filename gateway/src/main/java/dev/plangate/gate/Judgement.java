package dev.plangate.gate;

import dev.plangate.contract.Tool;
import dev.plangate.facts.Call;
import dev.plangate.rego.Verdict;
import org.jspecify.annotations.Nullable;

/** A call that plan and policy do not deny. {@code charge} is null for an unplanned one. */
record Judgement(Reading reading, Plans.@Nullable Charge charge, Verdict verdict) {
    Call call() {
        return reading.call();
    }

    Tool tool() {
        return reading.call().tool();
    }

    /** A call's first round is the one that was charged, so its step is the one that the result finishes. */
    Errand errand(Passage passage) {
        Round round = passage.round();
        return new Errand(
                tool().server(),
                passage.request().params().with("name", tool().name()),
                reading.paramHeaders(),
                tool().definition(),
                reading.key().digest(),
                round == null || (charge != null && !charge.laterRound()) ? charge : round.charge());
    }
}
