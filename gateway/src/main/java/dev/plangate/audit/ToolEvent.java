package dev.plangate.audit;

/** What happened to a tool's definition. */
public enum ToolEvent {
    /** First seen, and waiting for a person. */
    PENDING,
    /** First seen, and trusted without a person. */
    PINNED,
    CHANGED,
    APPROVED,
    DENIED
}
