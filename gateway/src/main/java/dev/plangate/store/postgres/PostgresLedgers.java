package dev.plangate.store.postgres;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.store.LedgerStore;
import dev.plangate.store.RunRef;
import dev.plangate.store.StoredRun;
import dev.plangate.store.sql.LedgerEnding;
import dev.plangate.store.sql.Reader;
import dev.plangate.store.sql.Sql;
import dev.plangate.store.sql.Writes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** The ledgers, and each one's head as this replica last saw it. That is only a guess, which admission checks. */
final class PostgresLedgers implements LedgerStore {
    private static final int MOST_HEADS = 20_000;
    private static final int SWEPT_AT_ONCE = 16;
    private static final String AND_THEIR_PAGES = " RETURNING epoch, version), pages AS (DELETE FROM ledger_pages"
            + " WHERE id = ANY (ARRAY(SELECT generate_series(epoch + 1, epoch + version) FROM gone)))"
            + " SELECT count(*) FROM gone";

    private final Writes writer;
    private final Reader reader;
    private final Cache<RunRef, Head> heads = Caffeine.newBuilder()
            .maximumSize(MOST_HEADS)
            .executor(Runnable::run)
            .build();

    PostgresLedgers(Writes writer, Reader reader) {
        this.writer = writer;
        this.reader = reader;
    }

    static Slice read(Sql sql, RunRef run, Head known) throws SQLException {
        Head head = Head.NONE;
        List<byte[]> pages = new ArrayList<>();
        try (ResultSet rows = sql.query(
                "SELECT * FROM ledger_slice(?, ?, ?, ?)",
                StoredRun.idOf(run),
                known.epoch(),
                known.version(),
                SLICE_BYTES)) {
            while (rows.next()) {
                head = new Head(rows.getLong(1), rows.getLong(2));
                byte[] page = rows.getBytes(3);
                if (page != null) {
                    pages.add(page);
                }
            }
        }
        return new Slice(head, (head.epoch() == known.epoch() ? known.version() : 0) + 1, pages);
    }

    static void delete(Sql sql, RunRef run) throws SQLException {
        sql.number("WITH gone AS (DELETE FROM ledgers WHERE run = ?" + AND_THEIR_PAGES, StoredRun.idOf(run));
    }

    /** Deletes some ledgers that have been idle for long enough, and tells whether there may be more. */
    static boolean sweep(Sql sql, long now) throws SQLException {
        String idle = "SELECT run" + LedgerEnding.IDLE + " FOR UPDATE SKIP LOCKED";
        return sql.number(
                        "WITH gone AS (DELETE FROM ledgers WHERE run = ANY (ARRAY(" + idle + "))" + AND_THEIR_PAGES,
                        now,
                        now,
                        SWEPT_AT_ONCE)
                == SWEPT_AT_ONCE;
    }

    @Override
    public CompletableFuture<Head> append(Append append) {
        CallWrite<Head> write = new CallWrite<>() {
            @Override
            void addTo(CallBatch.Entry entry) {
                entry.append(append);
            }

            @Override
            Head read(JsonNode answer) {
                return learn(append.run(), answer.path("head"));
            }
        };
        return writer.submit(true, append.bytes(), write, head -> {});
    }

    @Override
    public CompletableFuture<Slice> read(RunRef run, Head known) {
        return reader.read(sql -> {
            Slice slice = read(sql, run, known);
            learn(run, slice.head());
            return slice;
        });
    }

    Head lastSeen(RunRef run) {
        return Objects.requireNonNullElse(heads.getIfPresent(run), Head.NONE);
    }

    /** Takes an epoch and a version, which are null when there is no ledger. */
    Head learn(RunRef run, JsonNode pair) {
        Head head = new Head(pair.path(0).longValue(0), pair.path(1).longValue(0));
        learn(run, head);
        return head;
    }

    private void learn(RunRef run, Head head) {
        heads.asMap()
                .merge(
                        run,
                        head,
                        (old, seen) -> old.epoch() == seen.epoch() && old.version() > seen.version() ? old : seen);
    }
}
