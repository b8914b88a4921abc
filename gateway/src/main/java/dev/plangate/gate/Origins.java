package dev.plangate.gate;

import dev.plangate.config.ProvenanceSettings;
import dev.plangate.decision.ReasonCode;
import dev.plangate.facts.Call;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.ledger.Ledgers;
import dev.plangate.ledger.RunLedger;
import dev.plangate.provenance.Ledger;
import dev.plangate.provenance.Origin;
import dev.plangate.provenance.Tracer;
import dev.plangate.provenance.Tracing;
import dev.plangate.store.LedgerStore;
import dev.plangate.telemetry.Stage;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The gate's stage that traces a call's values to the text that its run has received.
 *
 * <p>A call is judged by a copy in memory. Admission then checks that the copy had every committed page, and that what
 * has come since changes nothing. Only text from before the call was sent can have shaped it, and one reading of the
 * store finds all of that, so a busy run cannot keep a call from ever being admitted.
 */
final class Origins {
    private static final int MOST_CATCH_UPS = 3;
    private static final int QUICK_SEARCH_BYTES = 2048;

    private final Ledgers ledgers;
    private final Workers workers;

    Origins(Ledgers ledgers, Workers workers) {
        this.ledgers = ledgers;
        this.workers = workers;
    }

    static Tracing trace(Rules rules, Ledger ledger, Call call, Coverage coverage) {
        boolean asksWhenMixed = rules.configuration().provenance().mixed() == ProvenanceSettings.Mixed.ASK;
        return Tracer.trace(ledger, call, coverage::vouchesFor, asksWhenMixed);
    }

    /** Takes the ledger that this judging will use. */
    CompletableFuture<Void> open(Passage passage) {
        if (!passage.rules().configuration().provenance().ledger()) {
            passage.trail().judgeBy(null);
            return Futures.done();
        }
        Trail trail = passage.trail();
        CompletableFuture<RunLedger> copy = ledgers.of(passage.sender().runRef());
        if (trail.lags) {
            trail.lags = false;
            trail.catchUps++;
            copy = copy.thenCompose(ledgers::catchUp);
        }
        return passage.resume(copy).thenAccept(trail::judgeBy);
    }

    CompletableFuture<Reading> trace(Passage passage, Reading reading) {
        passage.enter(Stage.PROVENANCE);
        Trail trail = passage.trail();
        RunLedger copy = trail.copy;
        if (copy == null) {
            return CompletableFuture.completedFuture(reading);
        }
        return passage.resume(workers.runIf(isSlow(passage, reading, copy), () -> {
            trail.tracing = trace(passage.rules(), copy.ledger(), reading.call(), reading.coverage());
            return reading;
        }));
    }

    /** What admission asks, on whichever thread commits it. Null when there is nothing left to ask. */
    static LedgerStore.@Nullable Check check(Passage passage, Reading reading) {
        Trail trail = passage.trail();
        RunLedger copy = trail.copy;
        if (copy == null || trail.catchUps >= MOST_CATCH_UPS) {
            return null;
        }
        Rules rules = passage.rules();
        long changes = trail.changes;
        Tracing judged = trail.tracing;
        return new LedgerStore.Check(passage.sender().runRef(), head -> {
            if (!copy.reaches(head)) {
                return false;
            }
            return copy.ledger().changes() == changes
                    || (!isSlow(passage, reading, copy)
                            && trace(rules, copy.ledger(), reading.call(), reading.coverage())
                                    .findings()
                                    .equals(judged.findings()));
        });
    }

    /** Reads what the copy lacks, and tells whether the call might now be judged otherwise. */
    private CompletableFuture<Boolean> catchUp(Passage passage) {
        Trail trail = passage.trail();
        RunLedger copy = Objects.requireNonNull(trail.copy);
        trail.catchUps++;
        return passage.resume(ledgers.catchUp(copy))
                .thenApply(current -> !current.equals(copy) || copy.ledger().changes() != trail.changes);
    }

    /** A refusal reaches no admission, so one that a missing page could have caused reads the store itself. */
    CompletableFuture<Boolean> mayRestOnAStaleCopy(Passage passage, Throwable failure) {
        Trail trail = passage.trail();
        boolean doubtful = trail.copy != null
                && trail.catchUps == 0
                && Futures.cause(failure) instanceof Refusal refusal
                && !refusal.endsAHold()
                && (trail.missedAStep || refusal.reasons().stream().anyMatch(why -> why.is(ReasonCode.DERIVED_TARGET)));
        return doubtful ? catchUp(passage).exceptionally(unread -> false) : CompletableFuture.completedFuture(false);
    }

    /** For a call that would ask: a person must be shown what text from another replica says of it. */
    CompletableFuture<Boolean> restsOnAStaleCopy(Passage passage) {
        Trail trail = passage.trail();
        return trail.copy != null && trail.catchUps == 0 ? catchUp(passage) : CompletableFuture.completedFuture(false);
    }

    static void admitted(Passage passage, Reading reading, String decisionId) {
        Trail trail = passage.trail();
        trail.origin =
                Origin.ofCall(reading.call(), decisionId, reading.coverage().sources(), trail.tracing);
        letGo(passage);
    }

    /** A call may run or wait for long, and must not keep a copy in memory meanwhile. */
    static void letGo(Passage passage) {
        passage.trail().judgeBy(null);
    }

    private static boolean isSlow(Passage passage, Reading reading, RunLedger copy) {
        return reading.costly()
                || (Tracer.readsEveryArgument(copy.ledger(), reading.call())
                        && Arguments.of(passage.request().params()).size() > QUICK_SEARCH_BYTES);
    }
}
