package dev.plangate.config;

import dev.plangate.document.Field;
import java.time.Duration;

/**
 * How long people have to answer.
 *
 * @param hold how long a call waits for a person before it is answered {@code pending}; may be zero
 * @param expire how long the question, or its unused answer, is kept
 */
public record ApprovalSettings(Duration hold, Duration expire) {
    public static final ApprovalSettings DEFAULT = new ApprovalSettings(Duration.ofSeconds(25), Duration.ofMinutes(15));

    static ApprovalSettings read(Field approvals) {
        Section.APPROVALS.check(approvals);
        return new ApprovalSettings(
                approvals.get("hold").or(DEFAULT.hold, Field::duration),
                approvals.get("expire").or(DEFAULT.expire, Quantities::positiveDuration));
    }
}
