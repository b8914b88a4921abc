package dev.plangate.gate;

import dev.plangate.audit.OutcomeStatus;
import dev.plangate.protocol.Message;
import dev.plangate.upstream.Reply;
import org.jspecify.annotations.Nullable;

/**
 * How a forwarded request ended, before that is recorded.
 *
 * @param reply what the response points into; it is closed when the response has been written
 * @param succeeded whether this is the final result of a call, and no error
 */
record Ending(
        OutcomeStatus status,
        Message.Response response,
        @Nullable Reply reply,
        boolean succeeded) {}
