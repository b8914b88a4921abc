package dev.plangate.rollout;

import dev.plangate.decision.Reason;
import java.util.List;

/** What a policy makes of a call, before any person answers. */
public enum Outcome {
    ALLOW,
    ASK,
    DENY;

    static Outcome of(List<Reason> denials, List<Reason> asks) {
        return !denials.isEmpty() ? DENY : asks.isEmpty() ? ALLOW : ASK;
    }
}
