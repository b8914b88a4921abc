package dev.plangate.store;

import dev.plangate.decision.Reason;
import java.time.Instant;
import java.util.List;

/**
 * What one {@code session} answer allows.
 *
 * @param reasons the reasons that the person saw
 */
public record SessionGrant(
        String approvalId,
        String agent,
        String session,
        String server,
        String toolDigest,
        List<Reason> reasons,
        String approver,
        Instant expires) {}
