package dev.plangate.approval;

/** What a person may say to an item of the queue. Each kind of item takes some of these. */
public enum Choice {
    ONCE,
    SESSION,
    APPROVE,
    DENY;

    /** Completes "This was ...". */
    public String participle() {
        return switch (this) {
            case ONCE -> "approved once";
            case SESSION -> "approved for the session";
            case APPROVE -> "approved";
            case DENY -> "denied";
        };
    }
}
