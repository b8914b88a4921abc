package dev.plangate.store.sqlite;

import java.nio.file.Path;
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
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** One connection and its prepared statements. It belongs to one thread at a time. */
final class Sql implements AutoCloseable {
    @FunctionalInterface
    interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    @FunctionalInterface
    interface Action {
        void run(Sql sql) throws SQLException;
    }

    @FunctionalInterface
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    enum Access {
        WRITE("mode=rw"),
        READ("mode=ro"),
        /** Takes no locks and makes no side files, so it is right only while nobody writes. */
        READ_AT_REST("mode=ro&immutable=1");

        private final String query;

        Access(String query) {
            this.query = query;
        }
    }

    private static final int LOCK_WAIT_MILLIS = 2_000;

    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    Sql(Path file, Access access) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(access != Access.WRITE);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setBusyTimeout(LOCK_WAIT_MILLIS);
        config.setGetGeneratedKeys(false);
        connection = config.createConnection("jdbc:sqlite:" + file.toUri().toASCIIString() + "?" + access.query);
        // Transactions are spelled in SQL. In auto-commit mode the driver would try a BEGIN after every statement.
        connection.unwrap(SQLiteConnection.class).getConnectionConfig().setAutoCommit(false);
    }

    /** SQLite's primary result code, without the detail of an extended one. */
    static SQLiteErrorCode code(SQLException failure) {
        return SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xff);
    }

    /** Prepares afresh each time, as most pragmas need: they act when they are prepared. */
    void execute(String text) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            statement.execute();
        }
    }

    /** Gives the number of rows changed. */
    int update(String text, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = bind(text, values);
        int changed = statement.executeUpdate();
        // Or the statement would keep its last values, which may be megabytes.
        statement.clearParameters();
        return changed;
    }

    <T> List<T> list(String text, Row<T> reader, @Nullable Object... values) throws SQLException {
        try (ResultSet rows = query(text, values)) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(reader.read(rows));
            }
            return all;
        }
    }

    <T> Optional<T> first(String text, Row<T> reader, @Nullable Object... values) throws SQLException {
        try (ResultSet rows = query(text, values)) {
            return rows.next() ? Optional.of(reader.read(rows)) : Optional.empty();
        }
    }

    long number(String text, @Nullable Object... values) throws SQLException {
        return first(text, row -> row.getLong(1), values).orElse(0L);
    }

    ResultSet query(String text, @Nullable Object... values) throws SQLException {
        return bind(text, values).executeQuery();
    }

    /** Call this after any failure, since the driver finalises a statement that fails. */
    void forgetStatements() {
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
        connection.close();
    }

    private PreparedStatement bind(String text, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = statements.get(text);
        if (statement == null) {
            statement = connection.prepareStatement(text);
            statements.put(text, statement);
        }
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            statement.setObject(i + 1, value instanceof Instant instant ? Long.valueOf(instant.toEpochMilli()) : value);
        }
        return statement;
    }
}
