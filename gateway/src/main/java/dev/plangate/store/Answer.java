package dev.plangate.store;

/** What a person may say to a waiting call. */
public enum Answer {
    ONCE,
    SESSION,
    DENY
}
