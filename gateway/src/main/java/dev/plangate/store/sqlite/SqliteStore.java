package dev.plangate.store.sqlite;

import dev.plangate.store.AuditEntry;
import dev.plangate.store.AuditSearcher;
import dev.plangate.store.CallStore;
import dev.plangate.store.LedgerStore;
import dev.plangate.store.Notary;
import dev.plangate.store.Replicas;
import dev.plangate.store.StoreException;
import dev.plangate.store.sql.Buffered;
import dev.plangate.store.sql.Reader;
import dev.plangate.store.sql.Sql;
import dev.plangate.store.sql.SqlStore;
import dev.plangate.store.sql.Tuning;
import dev.plangate.store.sql.Writes;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store in {@code plangate.db}, which one gateway at a time may serve. */
public final class SqliteStore extends SqlStore {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);

    private record Opened(
            StoreFiles files,
            SqliteSql writing,
            SqliteReads reads,
            Journal journal,
            Deque<AutoCloseable> newestFirst) {}

    private final Deque<AutoCloseable> newestFirst;
    private final Journalling journal;
    private final Writes quick;
    private final CallStore calls;
    private final LedgerStore ledgers;
    private final Replicas replicas;
    private final AuditSearcher search;

    private SqliteStore(
            Opened opened,
            PlanCounters counters,
            LedgerPages pages,
            boolean syncAlways,
            Notary notary,
            Clock clock,
            Tuning tuning,
            Journalling.Pace pace)
            throws IOException, SQLException {
        super(
                new Reader.Connections(
                        opened.reads(), 1, opened.files().database().toString()),
                counters,
                pages::delete,
                syncAlways,
                notary,
                clock,
                tuning);
        newestFirst = opened.newestFirst();
        Path file = opened.files().database();
        List<Buffered> buffers = new ArrayList<>(List.of(counters, parts.freezes(), parts.openCalls()));
        buffers.addAll(parts.lastUses());
        buffers.addAll(List.of(pages, parts.chain()));

        SqliteSql writing = opened.writing();
        writing.execute("BEGIN IMMEDIATE");
        // The hour of a call that was in flight starts now, since its host could not retry while the gateway was down.
        writing.update("UPDATE open_calls SET undelivered_at = ? WHERE undelivered_at IS NULL", clock.millis());
        parts.openCalls().countFrom(writing.number("SELECT max(id) FROM open_calls"));
        parts.openCalls().load(writing);
        parts.freezes().load(writing);
        parts.budgets().tidyIfDue(writing);
        parts.chain().start(writing, evidence -> StoreFiles.damaged(file, evidence));
        writing.execute("COMMIT");
        buffers.forEach(Buffered::committed);
        HighWater highWater =
                opened.files().markHighWater(parts.chain(), writing.number("SELECT max(position) FROM audit"));
        buffers.add(highWater);

        journal = new Journalling(
                opened.journal(),
                pace,
                List.of(counters, parts.openCalls()),
                List.of(counters, parts.openCalls(), pages, parts.chain(), highWater));
        quick = parts.writes().trying(journal);
        calls = new SqliteCalls(parts, quick, counters, pages);
        ledgers = new SqliteLedgers(quick.overtakable(), parts.reader(), pages);
        replicas = new OnlyReplica(parts.writes());
        search = new AuditSearcher(
                () -> new SqliteAuditBlocks(file, parts.writes().overtakable(), this::catchUp));

        startWriting(new SqliteTransactions(writing, opened.files(), parts.health(), buffers, journal), sql -> {});
        search.start();
    }

    /**
     * Creates the folder and the database if need be, and starts this process's chain. Blocks.
     *
     * @param syncAlways whether every commit waits for the disk, and not only those with a record that asks for it
     * @throws StoreException if the store is damaged, from a newer release, or served by another gateway
     */
    public static SqliteStore open(Path dir, boolean syncAlways, Notary notary, Clock clock) {
        return open(dir, syncAlways, notary, clock, Tuning.DEFAULT);
    }

    static SqliteStore open(Path dir, boolean syncAlways, Notary notary, Clock clock, Tuning tuning) {
        return open(dir, syncAlways, notary, clock, tuning, Journalling.Pace.DEFAULT);
    }

    static SqliteStore open(
            Path dir, boolean syncAlways, Notary notary, Clock clock, Tuning tuning, Journalling.Pace pace) {
        Deque<AutoCloseable> newestFirst = new ArrayDeque<>();
        SqliteStore store = null;
        try {
            Opened opened = openFiles(dir, newestFirst);
            store = new SqliteStore(
                    opened, new PlanCounters(), new LedgerPages(clock), syncAlways, notary, clock, tuning, pace);
            return store;
        } catch (IOException e) {
            throw StoreFiles.explain(dir, e);
        } catch (SQLException e) {
            throw StoreFiles.explain(dir.resolve(StoreFiles.DATABASE), e);
        } finally {
            if (store == null) {
                closeAll(newestFirst);
            }
        }
    }

    @Override
    public CallStore calls() {
        return calls;
    }

    @Override
    public LedgerStore ledgers() {
        return ledgers;
    }

    @Override
    public Replicas replicas() {
        return replicas;
    }

    @Override
    public AuditSearcher search() {
        return search;
    }

    @Override
    public CompletableFuture<Void> append(AuditEntry entry) {
        return quick.execute(
                entry.sync(), entry.body().length, sql -> parts.chain().append(sql, entry));
    }

    @Override
    protected void release() {
        closeAll(newestFirst);
    }

    Writes writer() {
        return parts.writes();
    }

    @Override
    protected void catchUp() {
        try {
            if (journal.isLagging()) {
                writer().overtakable().execute(false, 0, sql -> {}).join();
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof StoreException known ? known : e;
        }
    }

    private static Opened openFiles(Path dir, Deque<AutoCloseable> newestFirst) throws IOException, SQLException {
        StoreFiles files = StoreFiles.lock(dir);
        newestFirst.push(files);
        SqliteSql writing = files.openForWriting();
        newestFirst.push(writing);
        Journal journal = files.startJournal();
        newestFirst.push(journal);
        Sql reading = new SqliteSql(files.database(), SqliteSql.Access.READ);
        newestFirst.push(reading);
        SqliteReads reads = new SqliteReads(reading, files.database());
        return new Opened(files, writing, reads, journal, newestFirst);
    }

    private static void closeAll(Deque<AutoCloseable> resources) {
        for (AutoCloseable resource : resources) {
            try {
                resource.close();
            } catch (Exception e) {
                LOG.warn("The store did not close cleanly: {}", e.toString());
            }
        }
    }
}
