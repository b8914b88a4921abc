package dev.plangate.it;

/** The two ways in which a host may speak. */
enum Era {
    SESSIONS,
    STATELESS
}
