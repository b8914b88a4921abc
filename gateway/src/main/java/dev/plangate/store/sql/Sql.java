package dev.plangate.store.sql;

import dev.plangate.store.ChainHead;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection and its prepared statements. It belongs to one thread at a time. */
public abstract class Sql implements AutoCloseable {
    @FunctionalInterface
    public interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    @FunctionalInterface
    public interface Action {
        void run(Sql sql) throws SQLException;

        default Work<Boolean> asWork() {
            return sql -> {
                run(sql);
                return true;
            };
        }
    }

    @FunctionalInterface
    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Map<String, PreparedStatement> statements = new HashMap<>();

    protected abstract Connection connection() throws SQLException;

    /** Adds a line to the audit log, as part of the open transaction. */
    protected abstract void insertRecord(ChainHead.Link link) throws SQLException;

    /** Tells the other replicas, if the open transaction commits. */
    public abstract void tell(Notice notice, String... words);

    /** What the open transaction deleted should soon leave the disk too. */
    public abstract void erased();

    /** Prepares afresh each time, as most pragmas need: they act when they are prepared. */
    public void execute(String text) throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(text)) {
            statement.execute();
        }
    }

    /** Gives the number of rows changed. */
    public int update(String text, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = bind(text, values);
        int changed = statement.executeUpdate();
        // Or the statement would keep its last values, which may be megabytes.
        statement.clearParameters();
        return changed;
    }

    /** Runs the statement once for each row of values, without waiting in between. Gives each one's changed rows. */
    public int[] updateEach(String text, List<Object[]> rows) throws SQLException {
        int[] changed = new int[rows.size()];
        for (int i = 0; i < changed.length; i++) {
            changed[i] = update(text, rows.get(i));
        }
        return changed;
    }

    public <T> List<T> list(String text, Row<T> reader, @Nullable Object... values) throws SQLException {
        try (ResultSet rows = query(text, values)) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }

    public <T> Optional<T> first(String text, Row<T> reader, @Nullable Object... values) throws SQLException {
        try (ResultSet rows = query(text, values)) {
            return rows.next() ? Optional.of(reader.read(rows)) : Optional.empty();
        }
    }

    public long number(String text, @Nullable Object... values) throws SQLException {
        return first(text, row -> row.getLong(1), values).orElse(0L);
    }

    public ResultSet query(String text, @Nullable Object... values) throws SQLException {
        return bind(text, values).executeQuery();
    }

    /**
     * For a reader that may stop early: rows are fetched as they are needed. Until they are closed, other queries see
     * the same snapshot.
     */
    public ResultSet scan(String text, @Nullable Object... values) throws SQLException {
        return query(text, values);
    }

    /** Call this after any failure, since the driver finalises a statement that fails. */
    public void forgetStatements() {
        for (PreparedStatement statement : statements.values()) {
            try {
                statement.close();
            } catch (SQLException repeated) {
                // Closing reports the statement's last failure again, and frees it all the same.
            }
        }
        statements.clear();
    }

    @Override
    public void close() throws SQLException {
        forgetStatements();
        connection().close();
    }

    /** A value as the driver takes it. */
    protected @Nullable Object encode(@Nullable Object value) {
        return value instanceof Instant instant ? Long.valueOf(instant.toEpochMilli()) : value;
    }

    protected final PreparedStatement bind(String text, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = statements.get(text);
        if (statement == null) {
            statement = connection().prepareStatement(text);
            statements.put(text, statement);
        }
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, encode(values[i]));
        }
        return statement;
    }
}
