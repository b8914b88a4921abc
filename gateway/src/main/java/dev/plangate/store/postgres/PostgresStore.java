package dev.plangate.store.postgres;

import dev.plangate.config.PostgresAddress;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.AuditSearcher;
import dev.plangate.store.CallStore;
import dev.plangate.store.LedgerStore;
import dev.plangate.store.Notary;
import dev.plangate.store.Replicas;
import dev.plangate.store.StoreException;
import dev.plangate.store.sql.Locks;
import dev.plangate.store.sql.Notice;
import dev.plangate.store.sql.PlanRows;
import dev.plangate.store.sql.Reader;
import dev.plangate.store.sql.Sql;
import dev.plangate.store.sql.SqlStore;
import dev.plangate.store.sql.Tuning;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One replica's view of a store in PostgreSQL. Every commit waits for the server's disk. */
public final class PostgresStore extends SqlStore {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresStore.class);
    private static final int READERS = 3;

    private final String self = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    private final Database database;
    private final RoundTrips trips;
    private final Hearing hearing;
    private final Seat seat;
    private final Chores chores;
    private final PostgresLedgers ledgers;
    private final CallStore calls;
    private final PostgresReplicas replicas;
    private final AuditSearcher search;

    private PostgresStore(Database database, RoundTrips trips, Notary notary, Clock clock, Tuning tuning) {
        super(
                new Reader.Connections(database, READERS, database.toString()),
                new PlanRows(),
                PostgresLedgers::delete,
                true,
                notary,
                clock,
                tuning);
        this.database = database;
        this.trips = trips;
        hearing = new Hearing(database, self, tuning.patience(), trips.heartbeats());
        seat = new Seat(database, self, parts.chain(), parts.openCalls(), trips.writes(), hearing::doubt);
        chores = new Chores(self, parts, clock);
        ledgers = new PostgresLedgers(parts.writes(), parts.reader());
        calls = new PostgresCalls(parts, ledgers);
        replicas = new PostgresReplicas(self, parts.writes(), parts.reader(), hearing);
        search = new AuditSearcher(() -> new PostgresAuditBlocks(database, parts.writes()));
    }

    /**
     * Creates or migrates the tables if need be, and starts this replica's chain. Blocks.
     *
     * @throws StoreException if the database cannot be reached or used, or a newer release wrote it
     */
    public static PostgresStore open(PostgresAddress address, Notary notary, Clock clock) {
        return open(address, notary, clock, Tuning.DEFAULT);
    }

    static PostgresStore open(PostgresAddress address, Notary notary, Clock clock, Tuning tuning) {
        try (Database unhurried = Database.unhurried(address)) {
            unhurried.read(sql -> {
                Schema.prepare(sql, unhurried);
                return true;
            });
        }
        RoundTrips trips = RoundTrips.published();
        Database database = new Database(address, tuning.patience(), trips.reads());
        PostgresStore store = new PostgresStore(database, trips, notary, clock, tuning);
        try {
            store.join(clock);
            return store;
        } catch (SQLException | RuntimeException e) {
            store.release();
            throw e instanceof SQLException failure ? database.explain(failure) : (RuntimeException) e;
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
        return calls.finish(entry, null);
    }

    @Override
    public Optional<String> fault() {
        return super.fault().or(hearing::fault);
    }

    /** The others then find this replica gone at once, and one of them signs for the end of its chain. */
    @Override
    protected void release() {
        boolean reachable = hearing.fault().isEmpty();
        hearing.stop();
        seat.close();
        try {
            if (reachable) {
                database.read(sql -> sql.update("DELETE FROM replicas WHERE id = ?", self));
            }
        } catch (StoreException e) {
            LOG.warn("This replica could not say that it has left: {}", e.getMessage());
        } finally {
            database.close();
        }
    }

    /** Memory is read only once hearing has begun, so nothing falls between the two. */
    private void join(Clock clock) throws SQLException {
        Hearing.Listener listener = new Memory();
        Sql reading = hearing.open(listener);
        PostgresSql writing = seat.begin(Locks.EVERYTHING);
        chores.buryTheDead(writing);
        seat.commit(writing);
        parts.chain().committed();
        listener.missed(reading);

        hearing.start(listener);
        startWriting(new PostgresTransactions(database, seat, parts, chores, trips, clock), chores::leave);
        search.start();
    }

    /** Keeps what this replica holds in memory level with the store. */
    private final class Memory implements Hearing.Listener {
        @Override
        public void letter(Sql sql, Outbox.Letter letter) throws SQLException {
            String kind = letter.kind();
            if (letter.sender().equals(self)
                    && !kind.equals(PostgresReplicas.MESSAGE)
                    && !kind.equals(Notice.ORPHANED.name())) {
                return;
            }
            // A newer release may send kinds that this one does not know.
            Optional<Notice> notice = Arrays.stream(Notice.values())
                    .filter(known -> known.name().equals(kind))
                    .findFirst();
            if (notice.isPresent()) {
                hear(sql, notice.get(), letter.words());
            }
            replicas.hear(letter);
        }

        @Override
        public void missed(Sql sql) throws SQLException {
            parts.freezes().refresh(sql, true);
            parts.openCalls().load(sql);
            missedSharedValues();
            replicas.missed();
        }

        @Override
        public void heartbeat(Sql sql, Set<String> living, boolean orphans, boolean steady) throws SQLException {
            parts.freezes().refresh(sql, false);
            // First, so that whatever is written on the news of a death follows the marking of its calls.
            if (orphans && steady) {
                chores.noteOrphans();
            }
            replicas.see(living, steady);
        }
    }
}
