package dev.plangate.store.sqlite;

import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.ChainHead;
import dev.plangate.store.Notary;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/** This process's hash chain. Its head moves for good only on commit, so a failed batch leaves no gap. */
final class Chain implements Buffered {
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

    ChainHead start(Sql sql, Path file) throws SQLException {
        ChainHead previous = sql.first("SELECT line FROM audit ORDER BY position DESC LIMIT 1", row -> row.getBytes(1))
                .map(line ->
                        headOf(line).orElseThrow(() -> StoreFiles.damaged(file, "its last audit record is unreadable")))
                .orElse(null);
        return appendSigned(sql, notary.start(tip.head(), previous));
    }

    ChainHead close(Sql sql) throws SQLException {
        return appendSigned(sql, notary.checkpoint(tip.head(), true));
    }

    void append(Sql sql, AuditEntry entry) throws SQLException {
        long since = tip.unsigned() == 0 ? System.nanoTime() : tip.unsignedSince();
        tip = new Tip(insert(sql, entry.body()), tip.unsigned() + 1, since);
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

    private ChainHead appendSigned(Sql sql, byte[] body) throws SQLException {
        tip = new Tip(insert(sql, body), 0, 0);
        return tip.head();
    }

    private ChainHead insert(Sql sql, byte[] body) throws SQLException {
        ChainHead.Link link = tip.head().append(body, sha256);
        sql.update("INSERT INTO audit (line) VALUES (CAST(? AS TEXT))", (Object) link.line());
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
