package dev.plangate.store.postgres;

import dev.plangate.document.Resources;
import dev.plangate.store.StoreException;
import dev.plangate.store.sql.Sql;
import java.sql.SQLException;
import java.util.List;

/**
 * The tables and functions, as migrations. A released migration never changes: add another. Replicas of the release
 * before go on running during an upgrade, so a migration only adds, and a function that must differ gets a new name.
 */
final class Schema {
    private static final List<List<String>> MIGRATIONS =
            List.of(List.of("1-tables.sql", "1-transactions.sql", "1-calls.sql"));

    private static final int OLDEST_SERVER = 13;

    /** "PLGT". */
    private static final long MIGRATION_LOCK = 0x504C4754;

    private Schema() {}

    /** Zero when there is no store. Refuses one that is not this release's to read. */
    static int checkVersion(Sql sql, Database database) throws SQLException {
        if (!has(sql, "store_version")) {
            return 0;
        }
        long version = sql.number("SELECT version FROM store_version");
        if (version > MIGRATIONS.size()) {
            throw new StoreException(database + " was written by a newer release of plangate (store version " + version
                    + "; this release reads up to " + MIGRATIONS.size()
                    + "). Upgrade plangate, or use another database.");
        }
        return (int) version;
    }

    /** Reads the catalogue itself, since the server's cache of names may be older than the lock just taken. */
    static boolean has(Sql sql, String table) throws SQLException {
        return sql.number(
                        "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename::text = ?",
                        table)
                > 0;
    }

    /** Of replicas that start together, one migrates and the others wait for it. */
    static void prepare(Sql sql, Database database) throws SQLException {
        if (checkVersion(sql, database) < MIGRATIONS.size()) {
            sql.execute("BEGIN");
            migrate(sql, database);
            sql.execute("COMMIT");
        }
    }

    /** Inside a transaction, so that a store is never between versions. */
    static void migrate(Sql sql, Database database) throws SQLException {
        checkServer(sql, database);
        sql.execute("SELECT pg_advisory_xact_lock(" + MIGRATION_LOCK + ")");
        int version = checkVersion(sql, database);
        for (List<String> migration : MIGRATIONS.subList(version, MIGRATIONS.size())) {
            for (String file : migration) {
                sql.execute(script(file));
            }
        }
        sql.update("UPDATE store_version SET version = ? WHERE version < ?", MIGRATIONS.size(), MIGRATIONS.size());
    }

    private static void checkServer(Sql sql, Database database) throws SQLException {
        if (sql.number("SELECT current_setting('server_version_num')::integer / 10000") < OLDEST_SERVER) {
            throw new StoreException(database + " needs PostgreSQL " + OLDEST_SERVER + " or later.");
        }
        if (sql.number("SELECT 1 WHERE current_setting('server_encoding') = 'UTF8'") == 0) {
            throw new StoreException(database + " needs a database that was created with ENCODING 'UTF8'.");
        }
    }

    private static String script(String name) {
        return Resources.text(Schema.class, name);
    }
}
