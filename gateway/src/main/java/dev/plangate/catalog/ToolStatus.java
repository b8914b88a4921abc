package dev.plangate.catalog;

/** How the definition that a server offers now stands to the pin. */
public enum ToolStatus {
    APPROVED,
    /** No version was ever approved. */
    PENDING,
    /** Another version is the approved one. */
    CHANGED,
    /** An admin refused this version. */
    DENIED;

    public boolean awaitsPerson() {
        return this == PENDING || this == CHANGED;
    }
}
