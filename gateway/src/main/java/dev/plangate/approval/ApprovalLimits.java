package dev.plangate.approval;

import java.time.Duration;

/**
 * How long and how many calls may wait.
 *
 * @param hold how long a call is held before it is answered {@code pending}
 * @param expire how long after the question an answer may be given and used
 */
public record ApprovalLimits(Duration hold, Duration expire, int waitingPerAgent) {}
