/**
 * What waits for a person. {@code CallApprovals} holds calls and keeps the answers, and {@code PlanApprovals} takes a
 * proposal to its token. People see both, and new tools, in the one {@code ApprovalQueue}, under {@code Permissions}.
 */
@NullMarked
package dev.plangate.approval;

import org.jspecify.annotations.NullMarked;
