package dev.plangate.gate;

import dev.plangate.document.CaseFold;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawObject;

/**
 * The gateway's own {@code _meta} keys never pass through it: a plan's token must not reach a server, and a server
 * must not make a call that ran look refused.
 */
final class OwnMeta {
    private OwnMeta() {}

    static RawObject removeFrom(RawObject paramsOrResult) {
        RawObject meta = paramsOrResult.object(Mcp.META);
        if (meta.isEmpty()) {
            return paramsOrResult;
        }
        RawObject kept = meta.without(key -> CaseFold.of(key).startsWith(Mcp.OWN_META_PREFIX));
        return kept.isEmpty() ? paramsOrResult.without(Mcp.META::equals) : paramsOrResult.with(Mcp.META, kept);
    }
}
