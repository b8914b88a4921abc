package dev.plangate.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A question to a person about one call.
 *
 * <pre>
 * WAITING --once, deny--> KEPT --used, expired--> ENDED
 *    `-----------session, expired-------------------^
 * </pre>
 *
 * @param session the session of the call that asked last
 * @param question what is shown beside the arguments, as JSON
 * @param reply null while waiting, and after an expiry without an answer
 */
public record StoredApproval(
        String id,
        CallKey call,
        String agent,
        String session,
        String question,
        int argumentBytes,
        Instant created,
        Instant expires,
        State state,
        @Nullable Reply reply) {

    public enum State {
        WAITING,
        KEPT,
        ENDED
    }

    public record Reply(
            Answer answer, String person, @Nullable String note) {}

    public boolean isWaitingAt(Instant now) {
        return state == State.WAITING && now.isBefore(expires);
    }
}
