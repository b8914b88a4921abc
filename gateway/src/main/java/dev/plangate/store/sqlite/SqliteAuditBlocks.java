package dev.plangate.store.sqlite;

import dev.plangate.store.AuditBlocks;
import dev.plangate.store.AuditReader;
import dev.plangate.store.sql.Sql;
import dev.plangate.store.sql.Writes;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The log and its index, on a connection of their own. Each read is short, so none keeps the write-ahead log growing. */
final class SqliteAuditBlocks implements AuditBlocks {
    private final Path file;
    private final Writes writer;
    private final Runnable catchUp;
    private final Sql connection;

    SqliteAuditBlocks(Path file, Writes writer, Runnable catchUp) {
        this.catchUp = catchUp;
        this.file = file;
        this.writer = writer;
        try {
            connection = new SqliteSql(file, SqliteSql.Access.READ);
        } catch (SQLException e) {
            throw StoreFiles.explain(file, e);
        }
    }

    @Override
    public void awaitCommitted() {
        catchUp.run();
    }

    @Override
    public long oldest() {
        return run(sql -> sql.number("SELECT min(position) FROM audit"));
    }

    @Override
    public long newest() {
        return run(sql -> sql.number("SELECT max(position) FROM audit"));
    }

    @Override
    public void read(long from, long to, Consumer<AuditReader.Line> action) {
        run(sql -> {
            try (ResultSet rows =
                    sql.query("SELECT position, line FROM audit WHERE position >= ? AND position < ?", from, to)) {
                while (rows.next()) {
                    action.accept(new AuditReader.Line(
                            rows.getLong(1), Objects.requireNonNullElse(rows.getBytes(2), new byte[0])));
                }
            }
            return true;
        });
    }

    @Override
    public long saved() {
        return run(sql -> sql.number("SELECT block + 1 FROM audit_index ORDER BY block DESC LIMIT 1"));
    }

    @Override
    public byte @Nullable [] column(long block, String name) {
        return run(sql -> sql.first(
                        "SELECT content FROM audit_index WHERE block = ? AND name = ?",
                        row -> Objects.requireNonNullElse(row.getBytes(1), new byte[0]),
                        block,
                        name))
                .orElse(null);
    }

    @Override
    public void save(long block, Map<String, byte[]> columns) {
        long bytes =
                columns.values().stream().mapToLong(column -> column.length).sum();
        writer.execute(false, bytes, sql -> {
                    for (Map.Entry<String, byte[]> column : columns.entrySet()) {
                        sql.update(
                                "INSERT INTO audit_index VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                                block,
                                column.getKey(),
                                column.getValue());
                    }
                })
                .join();
    }

    @Override
    public void close() {
        run(sql -> {
            sql.close();
            return true;
        });
    }

    private <T> T run(Sql.Work<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException e) {
            throw StoreFiles.explain(file, e);
        }
    }
}
