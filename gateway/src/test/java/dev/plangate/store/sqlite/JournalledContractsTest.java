package dev.plangate.store.sqlite;

import dev.plangate.audit.SigningNotary;
import dev.plangate.key.SigningKey;
import dev.plangate.store.AuditReader;
import dev.plangate.store.BoundsContract;
import dev.plangate.store.LedgerStoreContract;
import dev.plangate.store.StateReader;
import dev.plangate.store.Store;
import dev.plangate.store.StoreContract;
import dev.plangate.store.sql.Tuning;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** The contracts that bear on a call's path, on a store whose journal is open from the first write on. */
class JournalledContractsTest {
    private static final long HOUR = Duration.ofHours(1).toNanos();
    static final Journalling.Pace ALWAYS_OPEN = new Journalling.Pace(0, HOUR, HOUR, Long.MAX_VALUE, HOUR);

    @TempDir
    Path dir;

    private Store journalled(SigningKey key, Clock clock) {
        SqliteStore store =
                SqliteStore.open(dir, false, new SigningNotary(key, clock), clock, Tuning.DEFAULT, ALWAYS_OPEN);
        store.writer().execute(false, 0, sql -> {}).join();
        return store;
    }

    @Nested
    class Calls extends StoreContract {
        @Override
        protected Store open() {
            return journalled(key, clock);
        }

        @Override
        protected AuditReader log() {
            return new SqliteAuditReader(dir);
        }
    }

    @Nested
    class Ledgers extends LedgerStoreContract {
        @Override
        protected Store open() {
            return journalled(key, clock);
        }

        @Override
        protected AuditReader log() {
            return new SqliteAuditReader(dir);
        }
    }

    @Nested
    class Bounds extends BoundsContract {
        @Override
        protected StateReader state() {
            return new SqliteStateReader(dir);
        }

        @Override
        protected Store open() {
            return journalled(key, clock);
        }

        @Override
        protected AuditReader log() {
            return new SqliteAuditReader(dir);
        }
    }
}
