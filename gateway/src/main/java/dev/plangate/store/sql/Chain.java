package dev.plangate.store.sql;

import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.ChainHead;
import dev.plangate.store.Notary;
import dev.plangate.store.StoreException;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** This process's hash chain. Its head moves for good only on commit, so a failed batch leaves no gap. */
public final class Chain implements Buffered {
    /** {@code unsignedSince} is the {@link System#nanoTime} of the first of the {@code unsigned} records. */
    private record Tip(ChainHead head, int unsigned, long unsignedSince) {}

    private final Notary notary;
    private final long checkpointAfterNanos;
    private final MessageDigest sha256 = Sha256.newDigest();
    private Tip committed;
    private Tip tip;

    Chain(Notary notary, Duration checkpointAfter) {
        this.notary = notary;
        this.checkpointAfterNanos = checkpointAfter.toNanos();
        this.committed = new Tip(ChainHead.origin(notary.newChainId()), 0, 0);
        this.tip = committed;
    }

    /** Leaves this chain as it stands. The next record must {@link #start} another. */
    public void renew() {
        committed = new Tip(ChainHead.origin(notary.newChainId()), 0, 0);
        tip = committed;
    }

    public ChainHead committedHead() {
        return committed.head();
    }

    /** With the open transaction's records. */
    public ChainHead head() {
        return tip.head();
    }

    /** {@code damaged} makes the error from the evidence. */
    public ChainHead start(Sql sql, Function<String, StoreException> damaged) throws SQLException {
        ChainHead previous = sql.first("SELECT line FROM audit ORDER BY position DESC LIMIT 1", row -> row.getBytes(1))
                .map(line -> headOf(line).orElseThrow(() -> damaged.apply("its last audit record is unreadable")))
                .orElse(null);
        return appendSigned(sql, notary.start(tip.head(), previous));
    }

    /** Signs for the last record of another replica's chain, which will have no more. */
    public void vouchForEnd(Sql sql, ChainHead ended) throws SQLException {
        appendSigned(sql, notary.ended(tip.head(), ended));
    }

    /** For a database that links records itself: the checkpoint that must come before so many more, if one must. */
    public byte @Nullable [] checkpointBefore(int records) {
        return isDue() || tip.unsigned() + records >= Notary.MOST_UNSIGNED
                ? notary.checkpoint(tip.head(), false)
                : null;
    }

    /** The database has linked this record. The hash is worked out here too, so nothing else is ever signed for. */
    public void follow(byte[] body, boolean signed) {
        ChainHead head = tip.head().append(body, sha256).head();
        tip = signed ? new Tip(head, 0, 0) : unsigned(head);
    }

    ChainHead close(Sql sql) throws SQLException {
        return appendSigned(sql, notary.checkpoint(tip.head(), true));
    }

    public void append(Sql sql, AuditEntry entry) throws SQLException {
        tip = unsigned(insert(sql, entry.body()));
        if (tip.unsigned() == Notary.MOST_UNSIGNED) {
            appendSigned(sql, notary.checkpoint(tip.head(), false));
        }
    }

    @Override
    public boolean isDue() {
        return tip.unsigned() > 0 && System.nanoTime() - tip.unsignedSince() >= checkpointAfterNanos;
    }

    @Override
    public void flush(Sql sql) throws SQLException {
        if (isDue()) {
            appendSigned(sql, notary.checkpoint(tip.head(), false));
        }
    }

    @Override
    public void committed() {
        committed = tip;
    }

    @Override
    public void rolledBack() {
        tip = committed;
    }

    private Tip unsigned(ChainHead head) {
        return new Tip(head, tip.unsigned() + 1, tip.unsigned() == 0 ? System.nanoTime() : tip.unsignedSince());
    }

    private ChainHead appendSigned(Sql sql, byte[] body) throws SQLException {
        tip = new Tip(insert(sql, body), 0, 0);
        return tip.head();
    }

    private ChainHead insert(Sql sql, byte[] body) throws SQLException {
        ChainHead.Link link = tip.head().append(body, sha256);
        sql.insertRecord(link);
        return link.head();
    }

    private static Optional<ChainHead> headOf(byte[] line) {
        try {
            return ChainHead.claimedBy(Json.parse(line));
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }
}
