package dev.plangate.store.sqlite;

import dev.plangate.store.sql.Sql;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@link Journal}'s file as it was at one moment. Read it before the database: a frame is overwritten only once the
 * database has it, so whatever was committed before is then in one of the two.
 */
final class JournalCopy {
    private static final List<String> OVERLAY = List.of(
            "PRAGMA temp_store = MEMORY",
            "CREATE TEMP TABLE later_audit (position INTEGER PRIMARY KEY, line TEXT NOT NULL)",
            "CREATE TEMP TABLE later_pages (id INTEGER NOT NULL PRIMARY KEY, page BLOB NOT NULL)",
            "CREATE TEMP TABLE later_steps (issuer TEXT, plan TEXT, step TEXT, uses INTEGER, finished INTEGER)",
            "CREATE TEMP VIEW audit AS SELECT * FROM main.audit UNION ALL SELECT * FROM later_audit",
            "CREATE TEMP VIEW ledger_pages AS SELECT * FROM main.ledger_pages UNION ALL SELECT * FROM later_pages",
            "CREATE TEMP VIEW plan_steps AS SELECT * FROM later_steps UNION ALL SELECT * FROM main.plan_steps"
                    + " WHERE (issuer, plan, step) NOT IN (SELECT issuer, plan, step FROM later_steps)",
            "BEGIN");

    private final Map<Long, Frame> frames;

    private JournalCopy(Map<Long, Frame> frames) {
        this.frames = frames;
    }

    /** Empty if the database has no journal beside it. */
    static JournalCopy beside(Path database) throws IOException {
        Map<Long, Frame> frames = new HashMap<>();
        try (FileChannel file = FileChannel.open(StoreFiles.journal(database))) {
            for (int half = 0; half < 2; half++) {
                ByteBuffer bytes = readIfUsed(file, (long) half * JournalFile.HALF_BYTES);
                for (Frame frame = Frame.read(bytes); frame != null; frame = Frame.read(bytes)) {
                    frames.put(frame.number(), frame);
                }
            }
        } catch (NoSuchFileException none) {
            return new JournalCopy(Map.of());
        }
        return new JournalCopy(frames);
    }

    /** Gives the database what it lacks, in one transaction that waits for the disk. */
    void replay(Sql sql) throws SQLException {
        if (frames.isEmpty()) {
            return;
        }
        sql.execute("PRAGMA synchronous = FULL");
        sql.execute("BEGIN IMMEDIATE");
        List<Frame> lacking = lackedBy(sql);
        for (Change change : changesOf(lacking)) {
            change.applyTo(sql);
        }
        if (!lacking.isEmpty()) {
            Journal.mark(sql, lacking.get(lacking.size() - 1).number());
        }
        sql.execute("COMMIT");
    }

    /** Makes a reading connection see one snapshot of the database as if it lacked nothing. No file changes. */
    void overlay(Sql sql) throws SQLException {
        if (frames.isEmpty() || lackedBy(sql).isEmpty()) {
            return;
        }
        for (String statement : OVERLAY) {
            sql.execute(statement);
        }
        long position = sql.number("SELECT max(position) FROM main.audit");
        for (Change change : changesOf(lackedBy(sql))) {
            Object[] values = change.values();
            switch (change.kind()) {
                case RECORD -> sql.update("INSERT INTO later_audit VALUES (?, CAST(? AS TEXT))", ++position, values[0]);
                case LEDGER_PAGE -> sql.update("INSERT INTO later_pages VALUES (?, ?)", values);
                case STEP -> sql.update("INSERT INTO later_steps VALUES (?, ?, ?, ?, ?)", values);
                case CALL_OPENED, CALL_ENDED -> {
                    // Only a gateway reads these.
                }
            }
        }
    }

    private static ByteBuffer readIfUsed(FileChannel file, long start) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES);
        if (file.read(bytes, start) < Long.BYTES || bytes.getLong(0) == 0) {
            return bytes.limit(0);
        }
        return ByteBuffer.wrap(Channels.newInputStream(file.position(start)).readNBytes(JournalFile.HALF_BYTES));
    }

    private List<Frame> lackedBy(Sql sql) throws SQLException {
        List<Frame> lacking = new ArrayList<>();
        if (sql.number("SELECT count(*) FROM sqlite_schema WHERE name = 'journal'") > 0) {
            long applied = sql.number("SELECT applied FROM journal");
            for (Frame next = frames.get(applied + 1); next != null; next = frames.get(next.number() + 1)) {
                lacking.add(next);
            }
        }
        return lacking;
    }

    private static List<Change> changesOf(List<Frame> frames) {
        return Change.net(
                frames.stream().flatMap(frame -> frame.changes().stream()).toList());
    }
}
