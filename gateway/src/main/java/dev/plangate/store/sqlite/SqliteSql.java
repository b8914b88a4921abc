package dev.plangate.store.sqlite;

import dev.plangate.store.ChainHead;
import dev.plangate.store.sql.Notice;
import dev.plangate.store.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** A connection to the embedded store. */
final class SqliteSql extends Sql {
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
    private boolean logHoldsErasedData = true;

    SqliteSql(Path file, Access access) throws SQLException {
        connection = connect(file, access);
    }

    /** SQLite's primary result code, without the detail of an extended one. */
    static SQLiteErrorCode code(SQLException failure) {
        return SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xff);
    }

    @Override
    protected Connection connection() {
        return connection;
    }

    @Override
    protected void insertRecord(ChainHead.Link link) throws SQLException {
        update(Change.Kind.RECORD.statement, (Object) link.line());
    }

    /** There is no other replica. */
    @Override
    public void tell(Notice notice, String... words) {}

    @Override
    public void erased() {
        logHoldsErasedData = true;
    }

    /** The write-ahead log holds old copies of pages. It cannot be emptied while a reader still needs them. */
    void emptyLogIfErased() {
        try {
            logHoldsErasedData = logHoldsErasedData && number("PRAGMA wal_checkpoint(TRUNCATE)") != 0;
        } catch (SQLException e) {
            forgetStatements();
        }
    }

    private static Connection connect(Path file, Access access) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(access != Access.WRITE);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setBusyTimeout(LOCK_WAIT_MILLIS);
        config.setGetGeneratedKeys(false);
        Connection connection =
                config.createConnection("jdbc:sqlite:" + file.toUri().toASCIIString() + "?" + access.query);
        // Transactions are spelled in SQL. In auto-commit mode the driver would try a BEGIN after every statement.
        connection.unwrap(SQLiteConnection.class).getConnectionConfig().setAutoCommit(false);
        return connection;
    }
}
