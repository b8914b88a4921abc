package dev.plangate.decision;

import dev.plangate.document.WireNames;
import java.util.Locale;

/** What became of a call. */
public enum Decision {
    ALLOW,
    APPROVE_ONCE,
    APPROVE_FOR_SESSION,
    DENY,
    PENDING;

    private final String wireName = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** Unlike other {@link WireNames}, these are spelled with hyphens. */
    public String wireName() {
        return wireName;
    }

    public boolean forwards() {
        return this != DENY && this != PENDING;
    }
}
