package dev.plangate.store.sqlite;

import dev.plangate.store.sql.Reader;
import dev.plangate.store.sql.Sql;
import java.nio.file.Path;
import java.sql.SQLException;

/** The gateway's reading connection. */
final class SqliteReads implements Reader.Source {
    private final Sql sql;
    private final Path file;

    SqliteReads(Sql sql, Path file) {
        this.sql = sql;
        this.file = file;
    }

    @Override
    public <T> T read(Sql.Work<T> work) {
        try {
            return work.run(sql);
        } catch (SQLException e) {
            sql.forgetStatements();
            throw StoreFiles.explain(file, e);
        }
    }
}
