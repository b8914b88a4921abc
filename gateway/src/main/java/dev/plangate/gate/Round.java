package dev.plangate.gate;

import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import org.jspecify.annotations.Nullable;

/**
 * Where a multi-round request stands between two rounds.
 *
 * @param serverState a stateless server's own {@code requestState}, which the host never sees
 * @param running the request that a server with sessions is still working on
 * @param responses what a host with sessions has answered; a stateless one sends them itself
 * @param number how many rounds have been
 */
record Round(
        String binding,
        @Nullable RawJson serverState,
        @Nullable Conversation running,
        @Nullable RawObject responses,
        Passage.@Nullable Consent consent,
        Plans.@Nullable Charge charge,
        int number) {

    /** No later round will come. */
    void abandon() {
        if (running != null) {
            running.abandon("the host did not go on with the call");
        }
    }
}
