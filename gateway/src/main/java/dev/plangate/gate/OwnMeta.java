package dev.plangate.gate;

import dev.plangate.decision.Decision;
import dev.plangate.document.CaseFold;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;

/**
 * The gateway's own {@code _meta} keys never pass through it: a plan's token must not reach a server, and a server
 * must not make a call that ran look refused.
 */
final class OwnMeta {
    private OwnMeta() {}

    static RawObject removeFrom(RawObject paramsOrResult) {
        return paramsOrResult.object(Mcp.META).isEmpty() ? paramsOrResult : paramsOrResult.withoutMeta(OwnMeta::isOwn);
    }

    /** In the stateless revision a finished task's description holds its result or its error. */
    static RawObject removeFromTask(RawObject task) {
        RawObject result = task.object("result");
        RawObject error = task.object("error");
        RawObject cleaned = result.isEmpty() ? task : task.with("result", removeFrom(result));
        return error.isEmpty()
                ? cleaned
                : cleaned.with(
                        "error", removeFrom(new Message.Failure(null, error)).error());
    }

    /** In an error the gateway's decision is {@code data} itself, so there a server may not say deny or pending. */
    static Message.Failure removeFrom(Message.Failure error) {
        RawObject data = error.error().object("data");
        String claimed = data.string("decision");
        boolean forged = Decision.DENY.wireName().equals(claimed)
                || Decision.PENDING.wireName().equals(claimed);
        return data.isEmpty()
                ? error
                : error.withData(data.without(key -> isOwn(key) || (forged && key.equals("decision"))));
    }

    private static boolean isOwn(String key) {
        return CaseFold.of(key).startsWith(Mcp.OWN_META_PREFIX);
    }
}
