package dev.plangate.store.sql;

import dev.plangate.io.Threads;
import dev.plangate.store.ApprovalStore;
import dev.plangate.store.AuditBlock;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.AuditSearcher;
import dev.plangate.store.BudgetStore;
import dev.plangate.store.CallKey;
import dev.plangate.store.FreezeStore;
import dev.plangate.store.Notary;
import dev.plangate.store.PinStore;
import dev.plangate.store.PlanStore;
import dev.plangate.store.ProposalStore;
import dev.plangate.store.RunStore;
import dev.plangate.store.SessionStore;
import dev.plangate.store.SharedStore;
import dev.plangate.store.Store;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The facets that are the same on every database. A subclass adds the call's path, the ledgers and the replicas. */
public abstract class SqlStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    /** What a store's own transactions and calls work with. */
    public record Parts(
            Writes writes,
            Reader reader,
            Health health,
            Chain chain,
            OpenCalls openCalls,
            BudgetCounters budgets,
            SqlFreezes freezes,
            SqlApprovals approvals,
            List<Buffered> lastUses) {}

    protected final Parts parts;

    private final AtomicBoolean closed = new AtomicBoolean();
    private final Clock clock;
    private final Writer writer;
    private final Touches touches;
    private final RunNotes runNotes;
    private final PlanStore plans;
    private final ProposalStore proposals;
    private final BudgetStore budgets;
    private final SqlSessions sessions;
    private final SqlRuns runs;
    private final PinStore pins;
    private final SqlShared shared;

    @SuppressWarnings("this-escape") // The reader calls back only for a read, and none is made until the store is open.
    protected SqlStore(
            Reader.Connections reading,
            PlanRows planRows,
            LedgerEnding ledgers,
            boolean syncAlways,
            Notary notary,
            Clock clock,
            Tuning tuning) {
        this.clock = clock;
        Health health = new Health(tuning.patience());
        Chain chain = new Chain(notary, tuning.checkpointAfter());
        writer = new Writer(tuning, syncAlways, health);
        touches = new Touches(tuning.housekeeping());
        runNotes = new RunNotes(tuning.housekeeping(), clock);
        Writes writes = writer.writes();
        Reader reader = new Reader(reading, this::catchUp, tuning.patience());
        parts = new Parts(
                writes,
                reader,
                health,
                chain,
                new OpenCalls(clock, tuning.undeliveredCalls()),
                new BudgetCounters(clock),
                new SqlFreezes(writes, chain),
                new SqlApprovals(writes, reader, chain, clock),
                List.of(touches, runNotes));
        budgets = new SqlBudgets(writes, reader, parts.budgets());
        plans = new SqlPlans(writes, reader, chain, planRows, clock);
        proposals = new SqlProposals(writes, reader, chain, clock);
        sessions = new SqlSessions(writes, reader, touches, clock);
        runs = new SqlRuns(writes, reader, chain, runNotes, sessions, parts.approvals(), planRows, ledgers, clock);
        pins = new SqlPins(writes, reader, chain, clock);
        shared = new SqlShared(writes, reader, chain, clock);
    }

    public static Thread daemon(String role, Runnable task) {
        return Threads.daemon("plangate-store-" + role, task);
    }

    /** {@code last} joins the transaction that closes the chain. */
    protected final void startWriting(Transactions transactions, Sql.Action last) {
        writer.start(transactions, sql -> {
            touches.writeNow(sql);
            runNotes.writeNow(sql);
            parts.openCalls().flush(sql);
            last.run(sql);
            return parts.chain().close(sql);
        });
    }

    /** Hands another replica's notice to this one's memory and listeners. */
    protected final void hear(Sql sql, Notice notice, List<String> words) throws SQLException {
        switch (notice) {
            case FREEZES -> parts.freezes().refresh(sql, true);
            case SESSION_ENDED -> sessions.announce(words.get(0));
            case RUN_ENDED -> runs.heard(sql, words.get(0));
            case GRANT_REVOKED -> parts.approvals().announceRevoked(words.get(0));
            case SHARED_VALUE -> shared.listeners().changed(words.get(0), words.get(1));
            case UNDELIVERED, ORPHANED ->
                parts.openCalls()
                        .heard(new CallKey(words.get(0)), Long.parseLong(words.get(1)), Long.parseLong(words.get(2)));
            case UNDELIVERED_CLEARED ->
                parts.openCalls().heardCleared(new CallKey(words.get(0)), Long.parseLong(words.get(1)));
            case APPROVAL, PLAN, PINS -> {
                // The store keeps none of these in memory.
            }
        }
    }

    protected final void missedSharedValues() {
        shared.listeners().missedChanges();
    }

    /** Blocks until the database has what was committed by a {@link Shortcut}, for this process's own readers. */
    protected void catchUp() {}

    /** Lets go of the database. The writer and the readers have stopped. */
    protected abstract void release();

    @Override
    public abstract AuditSearcher search();

    @Override
    public PlanStore plans() {
        return plans;
    }

    @Override
    public ProposalStore proposals() {
        return proposals;
    }

    @Override
    public BudgetStore budgets() {
        return budgets;
    }

    @Override
    public FreezeStore freezes() {
        return parts.freezes();
    }

    @Override
    public SessionStore sessions() {
        return sessions;
    }

    @Override
    public RunStore runs() {
        return runs;
    }

    @Override
    public PinStore pins() {
        return pins;
    }

    @Override
    public ApprovalStore approvals() {
        return parts.approvals();
    }

    @Override
    public SharedStore shared() {
        return shared;
    }

    @Override
    public CompletableFuture<Long> removeRecords(long position) {
        Sql.Work<Long> removal = sql -> {
            sql.update("DELETE FROM audit_index WHERE block <= ?", position / AuditBlock.SIZE);
            return (long) sql.update("DELETE FROM audit WHERE position <= ?", position);
        };
        return parts.writes().holding(Locks.of("audit index")).submit(false, 0, removal, removed -> {});
    }

    @Override
    public CompletableFuture<Void> endConsent(List<SharedStore.Space> spaces, AuditEntry record) {
        return parts.writes().holding(Locks.EVERYTHING).execute(true, record.body().length, sql -> {
            // What still waits is only made overdue, so that the next gateway records its end and erases its arguments.
            Instant now = clock.instant();
            sql.update("UPDATE approvals SET expires_at = ? WHERE state != 'ended' AND expires_at > ?", now, now);
            sql.update("UPDATE plans SET expires_at = ? WHERE expires_at > ?", now, now);
            sql.update("DELETE FROM session_grants");
            for (SharedStore.Space space : spaces) {
                sql.update("DELETE FROM shared_values WHERE space = ?", space.name());
            }
            parts.chain().append(sql, record);
        });
    }

    @Override
    public Optional<String> fault() {
        return closed.get()
                ? Optional.of("the store is closed")
                : parts.health().fault();
    }

    @Override
    public final void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        search().close();
        boolean writerStopped = writer.stop();
        if (parts.reader().stop() && writerStopped) {
            release();
        } else {
            LOG.error("The store did not finish in time and is left open. It recovers at the next start.");
        }
    }
}
