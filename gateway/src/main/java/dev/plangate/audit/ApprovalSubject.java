package dev.plangate.audit;

import org.jspecify.annotations.Nullable;

/**
 * What an approval record is about.
 *
 * @param shownDigest a keyed digest of all that the person was shown, the arguments included
 */
public record ApprovalSubject(
        String approvalId,
        String agent,
        @Nullable String run,
        String session,
        String server,
        String tool,
        String shownDigest) {}
