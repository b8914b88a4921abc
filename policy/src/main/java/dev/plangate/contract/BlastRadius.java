package dev.plangate.contract;

/** How much one call can change, narrowest first. */
public enum BlastRadius {
    RECORD,
    COLLECTION,
    SYSTEM
}
