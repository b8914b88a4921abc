package dev.plangate.store.sqlite;

import dev.plangate.audit.SigningNotary;
import dev.plangate.store.AuditReader;
import dev.plangate.store.Store;
import dev.plangate.store.StoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path temp;

    @Override
    protected Store open() {
        return SqliteStore.open(dir(), false, new SigningNotary(key, clock), clock);
    }

    @Override
    protected AuditReader log() {
        return new SqliteAuditReader(dir());
    }

    /** These characters all mean something in a JDBC URL. */
    private Path dir() {
        return temp.resolve("my state?mode=memory&x#100%");
    }
}
