package dev.plangate.grant;

/** Whether a missing plan, the grants and asking stop a call, or are only recorded. */
public enum Mode {
    ENFORCE,
    OBSERVE
}
