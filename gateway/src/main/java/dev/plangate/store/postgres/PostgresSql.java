package dev.plangate.store.postgres;

import dev.plangate.store.ChainHead;
import dev.plangate.store.sql.Notice;
import dev.plangate.store.sql.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** A connection to PostgreSQL. A transaction's records and notices are kept here, and leave with its commit. */
final class PostgresSql extends Sql {
    private static final int ROWS_FETCHED = 32;

    private final Connection connection;
    private final List<byte[]> lines = new ArrayList<>();
    private final Outbox outbox = new Outbox();
    private LongAdder roundTrips;

    PostgresSql(Connection connection, LongAdder roundTrips) {
        this.connection = connection;
        this.roundTrips = roundTrips;
    }

    void countIn(LongAdder counter) {
        roundTrips = counter;
    }

    PGConnection driver() throws SQLException {
        return connection.unwrap(PGConnection.class);
    }

    Outbox outbox() {
        return outbox;
    }

    byte[][] takeLines() {
        byte[][] taken = lines.toArray(byte[][]::new);
        lines.clear();
        return taken;
    }

    @Override
    protected Connection connection() {
        return connection;
    }

    @Override
    protected void insertRecord(ChainHead.Link link) {
        lines.add(link.line());
    }

    @Override
    public void tell(Notice notice, String... words) {
        outbox.add(Outbox.EVERYONE, notice.name(), words);
    }

    /** Old rows go when the database vacuums. */
    @Override
    public void erased() {}

    /** Several statements, with no values. */
    @Override
    public void execute(String text) throws SQLException {
        roundTrips.increment();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(text);
        }
    }

    /** Several statements in one round trip, whose results nobody needs. */
    void pipeline(String text, @Nullable Object... values) throws SQLException {
        roundTrips.increment();
        PreparedStatement statement = bind(text, values);
        statement.execute();
        statement.clearParameters();
    }

    @Override
    public int update(String text, @Nullable Object... values) throws SQLException {
        roundTrips.increment();
        return super.update(text, values);
    }

    @Override
    public int[] updateEach(String text, List<Object[]> rows) throws SQLException {
        if (rows.isEmpty()) {
            return new int[0];
        }
        roundTrips.increment();
        PreparedStatement statement = bind(text);
        for (Object[] row : rows) {
            bind(text, row).addBatch();
        }
        return statement.executeBatch();
    }

    @Override
    public ResultSet query(String text, @Nullable Object... values) throws SQLException {
        roundTrips.increment();
        return Texts.unescaping(super.query(text, values));
    }

    /** The one text that a query gives, as the database has it. */
    String rawText(String text, @Nullable Object... values) throws SQLException {
        roundTrips.increment();
        PreparedStatement statement = bind(text, values);
        try (ResultSet row = statement.executeQuery()) {
            row.next();
            return row.getString(1);
        } finally {
            if (!statement.isClosed()) {
                statement.clearParameters();
            }
        }
    }

    /** For readers only: it opens a transaction, which lasts until {@link #endScans}. */
    @Override
    public ResultSet scan(String text, @Nullable Object... values) throws SQLException {
        if (connection.getAutoCommit()) {
            connection.setAutoCommit(false);
            execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        }
        bind(text).setFetchSize(ROWS_FETCHED);
        return query(text, values);
    }

    void endScans() throws SQLException {
        connection.setAutoCommit(true);
    }

    void rollBack() throws SQLException {
        lines.clear();
        outbox.clear();
        forgetStatements();
        execute("ROLLBACK");
    }

    boolean isLost() {
        try {
            return connection.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    /** From any thread, and without waiting for the database. */
    void abandon() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            // It is of no more use either way.
        }
    }

    /** Says goodbye, so that the server logs no error. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            abandon();
        }
    }

    @Override
    protected @Nullable Object encode(@Nullable Object value) {
        return value instanceof String text ? Texts.escape(text) : super.encode(value);
    }
}
