package dev.plangate.store.sqlite;

import dev.plangate.store.AuditReader;
import dev.plangate.store.StoreException;
import dev.plangate.store.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Reads the log whether or not a gateway is running. Each page is a short read of its own: a snapshot held open while
 * output drains would keep the gateway's write-ahead log growing.
 */
public final class SqliteAuditReader implements AuditReader {
    private static final int PAGE_BYTES = 2 << 20;

    private final Path file;

    /** Throws {@link StoreException}, as every method does, if there is no store or it cannot be read. */
    public SqliteAuditReader(Path dir) {
        this.file = dir.resolve(StoreFiles.DATABASE).toAbsolutePath().normalize();
        if (Files.notExists(file)) {
            throw new StoreException(
                    "there is no store at " + file + ". `plangate serve` creates it; check store.dir.");
        }
    }

    @Override
    public long positionBeforeLast(long count) {
        return read(sql -> sql.number("SELECT position FROM audit ORDER BY position DESC LIMIT 1 OFFSET ?", count));
    }

    @Override
    public List<Line> after(long position) {
        return read(sql -> {
            List<Line> page = new ArrayList<>();
            long bytes = 0;
            try (ResultSet rows =
                    sql.query("SELECT position, line FROM audit WHERE position > ? ORDER BY position", position)) {
                while (bytes < PAGE_BYTES && rows.next()) {
                    byte[] json = Objects.requireNonNullElse(rows.getBytes(2), new byte[0]);
                    page.add(new Line(rows.getLong(1), json));
                    bytes += json.length + 1;
                }
            }
            return page;
        });
    }

    /** Shows {@code work} all that is committed, the journal's part too. */
    <T> T read(Sql.Work<T> work) {
        JournalCopy journal = journal();
        return readDatabase(sql -> {
            journal.overlay(sql);
            return work.run(sql);
        });
    }

    JournalCopy journal() {
        try {
            return JournalCopy.beside(file);
        } catch (IOException e) {
            throw StoreFiles.explain(file.resolveSibling(""), e);
        }
    }

    /**
     * An ordinary reader would leave side files beside a store at rest, so that is read without locks. If a gateway
     * starts meanwhile, what was read may be torn, and is read again.
     */
    <T> T readDatabase(Sql.Work<T> work) {
        try {
            while (!Files.exists(StoreFiles.log(file))) {
                FileTime modified = Files.getLastModifiedTime(file);
                try {
                    T result = read(SqliteSql.Access.READ_AT_REST, work);
                    if (isStillAtRest(modified)) {
                        return result;
                    }
                } catch (SQLException e) {
                    if (isStillAtRest(modified)) {
                        throw e;
                    }
                }
            }
            return read(SqliteSql.Access.READ, work);
        } catch (IOException e) {
            throw StoreFiles.explain(file.resolveSibling(""), e);
        } catch (SQLException e) {
            throw StoreFiles.explain(file, e);
        }
    }

    private <T> T read(SqliteSql.Access access, Sql.Work<T> work) throws SQLException {
        try (Sql sql = new SqliteSql(file, access)) {
            Schema.checkVersion(sql, file);
            return work.run(sql);
        }
    }

    private boolean isStillAtRest(FileTime modified) throws IOException {
        return !Files.exists(StoreFiles.log(file))
                && Files.getLastModifiedTime(file).equals(modified);
    }
}
