package dev.plangate.contract;

/** How far a tool's results may steer later calls. */
public enum OutputTrust {
    UNTRUSTED,
    TRUSTED,
    /** It lists things that may become targets on the same server. */
    NAMES
}
