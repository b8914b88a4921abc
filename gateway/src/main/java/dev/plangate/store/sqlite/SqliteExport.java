package dev.plangate.store.sqlite;

import dev.plangate.store.StoreException;
import dev.plangate.store.sql.Export;
import dev.plangate.store.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** An embedded store that is being moved. No gateway can serve it meanwhile. */
public final class SqliteExport implements Export {
    private final StoreFiles files;
    private final Sql sql;

    private SqliteExport(StoreFiles files, Sql sql) {
        this.files = files;
        this.sql = sql;
    }

    /** Brings an earlier release's store up to date first. Throws {@link StoreException} as a gateway's start would. */
    public static <T> T of(Path dir, Function<Export, T> use) {
        Path file = dir.resolve(StoreFiles.DATABASE);
        if (Files.notExists(file)) {
            throw new StoreException("there is no store at " + file);
        }
        try (StoreFiles files = StoreFiles.lock(dir);
                Sql sql = files.openForWriting()) {
            return use.apply(new SqliteExport(files, sql));
        } catch (IOException e) {
            throw StoreFiles.explain(dir, e);
        } catch (SQLException e) {
            throw StoreFiles.explain(file, e);
        }
    }

    @Override
    public List<String> tables() {
        return read(same -> same.list(
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
                        + " AND name NOT IN ('probe', 'journal', 'ledger_epochs') ORDER BY name",
                row -> row.getString(1)));
    }

    @Override
    public long lastSharedVersion() {
        return read(same -> same.number("SELECT seq FROM sqlite_sequence WHERE name = 'shared_values'"));
    }

    @Override
    public long lastLedgerEpoch() {
        return read(same -> same.number("SELECT latest FROM ledger_epochs"));
    }

    @Override
    public <T> T read(Sql.Work<T> work) {
        try {
            return work.run(sql);
        } catch (SQLException e) {
            throw StoreFiles.explain(files.database(), e);
        }
    }

    @Override
    public Path retire(String successor) {
        try {
            return files.markMoved(successor);
        } catch (IOException e) {
            throw StoreFiles.explain(files.database().resolveSibling(""), e);
        }
    }
}
