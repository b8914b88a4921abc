package dev.plangate.it;

/** The two ways in which a host may speak. */
public enum Era {
    SESSIONS,
    STATELESS
}
