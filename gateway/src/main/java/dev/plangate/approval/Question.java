package dev.plangate.approval;

import dev.plangate.contract.Consequence;
import dev.plangate.decision.Reason;
import dev.plangate.store.CallKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that needs a person.
 *
 * @param arguments the whole arguments, as JSON; never changed afterwards
 * @param sessionOffered whether {@code session} is an answer; it never is for {@code spend} and {@code delete}
 * @param approvers who may answer, as the grant names them; empty for the default
 */
@SuppressWarnings("ArrayRecordComponent") // Arguments may be megabytes: handed over without a copy, never compared.
public record Question(
        CallKey call,
        String agent,
        @Nullable String owner,
        @Nullable String run,
        String session,
        String server,
        String tool,
        String toolDigest,
        Consequence consequence,
        byte[] arguments,
        List<Reason> reasons,
        boolean sessionOffered,
        List<String> approvers) {

    public Question {
        reasons = List.copyOf(reasons);
        approvers = List.copyOf(approvers);
        sessionOffered = sessionOffered && !consequence.isIrreversible();
    }
}
