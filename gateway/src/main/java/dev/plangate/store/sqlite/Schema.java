package dev.plangate.store.sqlite;

import dev.plangate.document.SafeText;
import dev.plangate.store.StoreException;
import dev.plangate.store.sql.Sql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** The tables, as migrations. A released migration never changes: add another. Times are epoch milliseconds. */
final class Schema {
    /** "PLGT", in the file's header. */
    private static final int APPLICATION_ID = 0x504C4754;

    /** "PLGB", in its place in a backup. */
    private static final int BACKUP_ID = 0x504C4742;

    private static final List<String> MIGRATIONS = List.of("""
            CREATE TABLE audit (position INTEGER PRIMARY KEY, line TEXT NOT NULL);
            CREATE TABLE open_calls (id INTEGER PRIMARY KEY, call_key TEXT NOT NULL, undelivered_at INTEGER);
            CREATE TABLE plan_steps (
                issuer TEXT, plan TEXT, step TEXT, uses INTEGER NOT NULL, finished INTEGER NOT NULL,
                PRIMARY KEY (issuer, plan, step)) WITHOUT ROWID;
            CREATE TABLE revocations (
                issuer TEXT, plan TEXT, person TEXT NOT NULL, revoked_at INTEGER NOT NULL,
                PRIMARY KEY (issuer, plan)) WITHOUT ROWID;
            CREATE TABLE sessions (
                id TEXT NOT NULL PRIMARY KEY, agent TEXT NOT NULL, endpoint TEXT NOT NULL, revision TEXT NOT NULL,
                created_at INTEGER NOT NULL, seen_at INTEGER NOT NULL, capabilities TEXT NOT NULL);
            CREATE INDEX sessions_by_agent ON sessions (agent);
            CREATE TABLE listed_servers (server TEXT PRIMARY KEY, listed_at INTEGER NOT NULL) WITHOUT ROWID;
            CREATE TABLE tool_versions (
                id INTEGER PRIMARY KEY, server TEXT NOT NULL, tool TEXT NOT NULL, digest TEXT NOT NULL,
                seen_at INTEGER NOT NULL, ruling TEXT, ruled_by TEXT, ruled_at INTEGER, definition TEXT NOT NULL,
                UNIQUE (server, tool, digest));
            CREATE TABLE approvals (
                position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, call_key TEXT NOT NULL, agent TEXT NOT NULL,
                session TEXT NOT NULL, argument_bytes INTEGER NOT NULL, created_at INTEGER NOT NULL,
                expires_at INTEGER NOT NULL, state TEXT NOT NULL, answer TEXT, person TEXT, note TEXT,
                question TEXT NOT NULL);
            CREATE INDEX live_approvals_by_call ON approvals (call_key) WHERE state != 'ended';
            CREATE INDEX live_approvals_by_expiry ON approvals (expires_at) WHERE state != 'ended';
            CREATE INDEX waiting_approvals ON approvals (agent, expires_at) WHERE state = 'waiting';
            CREATE TABLE held_arguments (approval TEXT NOT NULL PRIMARY KEY, sealed BLOB NOT NULL);
            CREATE TABLE session_grants (
                approval TEXT NOT NULL PRIMARY KEY, agent TEXT NOT NULL, session TEXT NOT NULL, server TEXT NOT NULL,
                tool_digest TEXT NOT NULL, approver TEXT NOT NULL, expires_at INTEGER NOT NULL, reasons TEXT NOT NULL);
            CREATE INDEX session_grants_by_session ON session_grants (session);
            CREATE TABLE probe (filler BLOB NOT NULL)
            """, """
            CREATE TABLE plans (
                position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, issuer TEXT NOT NULL, join_key TEXT,
                agent TEXT NOT NULL, run TEXT NOT NULL, state TEXT NOT NULL, created_at INTEGER NOT NULL,
                expires_at INTEGER NOT NULL, ruled_by TEXT, ruled_at INTEGER, note TEXT, summary TEXT NOT NULL,
                token BLOB, content BLOB NOT NULL);
            CREATE INDEX plans_by_run ON plans (agent, run, expires_at);
            CREATE INDEX plans_by_key ON plans (join_key);
            CREATE INDEX pending_plans ON plans (expires_at) WHERE state = 'pending'
            """, """
            CREATE TABLE budget_counters (
                budget TEXT NOT NULL, per TEXT NOT NULL, agent TEXT NOT NULL, agent_group TEXT NOT NULL,
                run TEXT NOT NULL, tool TEXT NOT NULL, used_at INTEGER NOT NULL, expires_at INTEGER NOT NULL,
                tally TEXT NOT NULL, PRIMARY KEY (budget, per, agent, agent_group, run, tool));
            CREATE TABLE freezes (
                scope TEXT, name TEXT, person TEXT NOT NULL, reason TEXT, frozen_at INTEGER NOT NULL,
                PRIMARY KEY (scope, name)) WITHOUT ROWID
            """, """
            CREATE TABLE runs (
                id TEXT NOT NULL PRIMARY KEY, agent TEXT NOT NULL, label TEXT NOT NULL, started_at INTEGER NOT NULL,
                seen_at INTEGER NOT NULL);
            CREATE INDEX runs_by_agent ON runs (agent);
            CREATE INDEX runs_by_time ON runs (seen_at);
            CREATE TABLE run_sessions (run TEXT NOT NULL, session TEXT NOT NULL, PRIMARY KEY (run, session));
            CREATE INDEX run_sessions_by_session ON run_sessions (session)
            """, """
            CREATE TABLE ledgers (
                run TEXT NOT NULL PRIMARY KEY, agent TEXT NOT NULL, label TEXT NOT NULL, epoch INTEGER NOT NULL,
                keep_until INTEGER NOT NULL);
            CREATE INDEX ledgers_by_time ON ledgers (keep_until);
            CREATE TABLE ledger_pages (id INTEGER NOT NULL PRIMARY KEY, page BLOB NOT NULL);
            CREATE TABLE ledger_epochs (latest INTEGER NOT NULL);
            INSERT INTO ledger_epochs VALUES (0)
            """, """
            ALTER TABLE tool_versions ADD COLUMN lasting INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE tool_versions ADD COLUMN reason TEXT;
            ALTER TABLE tool_versions ADD COLUMN endorsed_by TEXT;
            ALTER TABLE tool_versions ADD COLUMN endorsed_contract TEXT;
            ALTER TABLE tool_versions ADD COLUMN contract TEXT;
            ALTER TABLE tool_versions ADD COLUMN cleared_by TEXT;
            UPDATE tool_versions SET lasting = 1 WHERE ruling IS NOT NULL
            """, """
            CREATE TABLE audit_index (
                block INTEGER NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL, PRIMARY KEY (block, name))
            """, """
            CREATE TABLE shared_values (
                version INTEGER PRIMARY KEY AUTOINCREMENT, space TEXT NOT NULL, name TEXT NOT NULL, expires_at INTEGER,
                value BLOB NOT NULL, UNIQUE (space, name));
            CREATE INDEX shared_values_by_expiry ON shared_values (expires_at) WHERE expires_at IS NOT NULL
            """, """
            CREATE TABLE journal (applied INTEGER NOT NULL);
            INSERT INTO journal VALUES (-2)
            """);

    /** Checking every page of a larger store would hold up the start; {@code audit verify} reads the whole log. */
    private static final long CHECKED_WHOLE_BYTES = 32L << 20;

    private Schema() {}

    /** Refuses a file that is not this release's to read. */
    static void checkVersion(Sql sql, Path file) throws SQLException {
        long application = sql.number("PRAGMA application_id");
        if (application == BACKUP_ID) {
            throw new StoreException(file + " is a backup, and serving it would give spent uses again."
                    + " Move it out of the folder, and run `plangate store restore FILE`.");
        }
        if (application != APPLICATION_ID) {
            throw StoreFiles.damaged(file, "it is empty, or another program's database");
        }
        long version = sql.number("PRAGMA user_version");
        if (version > MIGRATIONS.size()) {
            throw new StoreException(file + " was written by a newer release of plangate (store version " + version
                    + "; this release reads up to " + MIGRATIONS.size()
                    + "). Upgrade plangate, or use another store.dir.");
        }
    }

    static void markAsBackup(Sql sql) throws SQLException {
        sql.execute("PRAGMA application_id = " + BACKUP_ID);
    }

    /** Checks every page, however large the backup. */
    static void unmarkBackup(Sql sql, Path file) throws SQLException {
        if (sql.number("PRAGMA application_id") != BACKUP_ID) {
            throw new StoreException(file + " was not written by `plangate store backup`."
                    + " Put a copy of a store's own files in store.dir, and use --in-place.");
        }
        sql.execute("PRAGMA application_id = " + APPLICATION_ID);
        checkVersion(sql, file);
        checkPages(sql, file, List.of("1"));
    }

    static void checkPages(Sql sql, Path file) throws SQLException {
        List<String> scopes = sql.number("PRAGMA page_count") * sql.number("PRAGMA page_size") <= CHECKED_WHOLE_BYTES
                ? List.of("1")
                : sql.list(
                        "SELECT quote(name) FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('audit', 'audit_index', 'ledger_pages')",
                        row -> row.getString(1));
        checkPages(sql, file, scopes);
    }

    private static void checkPages(Sql sql, Path file, List<String> scopes) throws SQLException {
        for (String scope : scopes) {
            String finding = sql.first("PRAGMA quick_check(" + scope + ")", row -> row.getString(1))
                    .orElse("");
            if (!finding.equals("ok")) {
                throw StoreFiles.damaged(file, SafeText.excerpt(finding.replace('\n', ' ')));
            }
        }
    }

    /** One transaction, so that a store is never between versions. */
    static void migrate(Sql sql) throws SQLException {
        int version = (int) sql.number("PRAGMA user_version");
        if (version == MIGRATIONS.size()) {
            return;
        }
        sql.execute("BEGIN IMMEDIATE");
        for (String migration : MIGRATIONS.subList(version, MIGRATIONS.size())) {
            for (String statement : migration.split(";", -1)) {
                sql.execute(statement);
            }
        }
        sql.execute("PRAGMA application_id = " + APPLICATION_ID);
        sql.execute("PRAGMA user_version = " + MIGRATIONS.size());
        sql.execute("COMMIT");
    }
}
