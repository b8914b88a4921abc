package dev.plangate.store;

import dev.plangate.document.Sha256;
import java.time.Instant;

/** A run that has been seen and not ended, with how much is in force for it. */
public record StoredRun(RunRef ref, Instant started, Instant lastSeen, int sessions, int sessionApprovals, int plans) {
    private static final int ID_DIGITS = 20;

    /** Names a run in links and commands, where its label could not stand. A run that begins anew has the same. */
    public static String idOf(RunRef run) {
        return Sha256.hex(run.agent() + "\n" + run.storedLabel()).substring(0, ID_DIGITS);
    }

    public String id() {
        return idOf(ref);
    }
}
