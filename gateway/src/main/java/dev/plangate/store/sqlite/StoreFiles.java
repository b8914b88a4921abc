package dev.plangate.store.sqlite;

import dev.plangate.config.PrivateFiles;
import dev.plangate.store.StoreException;
import dev.plangate.store.sql.Chain;
import dev.plangate.store.sql.Sql;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The files of a store that this process serves, and the lock that keeps other gateways away from them. */
final class StoreFiles implements AutoCloseable {
    static final String DATABASE = "plangate.db";

    private static final String MOVED = "plangate.moved";

    /** Closing any channel to a file drops the whole process's lock on it, so a second one must never be opened. */
    private static final Set<Path> SERVED_HERE = ConcurrentHashMap.newKeySet();

    private final Path dir;
    private final Path database;
    private final FileChannel lock;
    private List<Object> identity = List.of();

    private StoreFiles(Path dir, FileChannel lock) {
        this.dir = dir;
        this.database = dir.resolve(DATABASE);
        this.lock = lock;
    }

    static StoreFiles lock(Path configured) throws IOException {
        if (!Files.isDirectory(configured)) {
            Files.createDirectories(configured, ownerOnly(configured, "rwx------"));
        }
        Path dir = configured.toRealPath();
        if (!SERVED_HERE.add(dir)) {
            throw inUse(dir);
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(
                    dir.resolve("plangate.lock"),
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE),
                    ownerOnly(dir, "rw-------"));
            locked = channel.tryLock() != null;
            if (!locked) {
                throw inUse(dir);
            }
            if (Files.exists(dir.resolve(MOVED))) {
                locked = false;
                throw new StoreException("the store in " + dir + " was moved to PostgreSQL, and serving it too would"
                        + " give its uses twice. Set store.postgres; or, to go back to it, remove " + dir.resolve(MOVED)
                        + ".");
            }
            return new StoreFiles(dir, channel);
        } finally {
            if (!locked) {
                release(dir, channel);
            }
        }
    }

    static Path log(Path database) {
        return database.resolveSibling(database.getFileName() + "-wal");
    }

    static Path journal(Path database) {
        return database.resolveSibling(database.getFileName() + "-calls");
    }

    static StoreException damaged(Path file, String evidence) {
        return new StoreException(file + " is damaged: " + evidence + ". Restore it from a backup, or move it away to"
                + " start afresh, which forgets plans' uses, revocations and pins.");
    }

    static StoreException explain(Path file, SQLException failure) {
        return switch (SqliteSql.code(failure)) {
            case SQLITE_CORRUPT -> damaged(file, "SQLite finds it malformed");
            case SQLITE_NOTADB -> damaged(file, "it is not a database");
            case SQLITE_BUSY, SQLITE_LOCKED -> new StoreException(file + " is locked by another program", failure);
            case SQLITE_FULL -> new StoreException(file + " cannot grow: the disk is full", failure);
            default ->
                new StoreException(
                        file + " cannot be used: "
                                + Objects.requireNonNullElse(failure.getCause(), failure)
                                        .getMessage(),
                        failure);
        };
    }

    static StoreException explain(Path dir, IOException failure) {
        String cause = failure instanceof AccessDeniedException
                ? "permission denied for " + failure.getMessage()
                : failure instanceof FileAlreadyExistsException
                        ? failure.getMessage() + " is not a folder"
                        : failure.getMessage();
        return new StoreException("the store in " + dir + " cannot be used: " + cause, failure);
    }

    Path database() {
        return database;
    }

    /** Creates, checks and migrates the database, and gives it what the journal holds. One that is refused has only been read. */
    SqliteSql openForWriting() throws IOException, SQLException {
        if (Files.exists(database)) {
            try (Sql sql = new SqliteSql(
                    database, Files.exists(log(database)) ? SqliteSql.Access.READ : SqliteSql.Access.READ_AT_REST)) {
                Schema.checkVersion(sql, database);
                Schema.checkPages(sql, database);
            }
            checkNothingIsLost();
        } else {
            create();
        }
        SqliteSql sql = new SqliteSql(database, SqliteSql.Access.WRITE);
        try {
            sql.execute("PRAGMA journal_mode = WAL");
            sql.execute("PRAGMA secure_delete = ON");
            sql.execute("PRAGMA fullfsync = ON");
            // For a writer that is never idle; see WalCheckpoints.
            sql.execute("PRAGMA wal_autocheckpoint = 4000");
            sql.execute("PRAGMA journal_size_limit = " + (64 << 20));
            Schema.migrate(sql);
            JournalCopy.beside(database).replay(sql);
            return sql;
        } catch (IOException | SQLException e) {
            sql.close();
            throw e;
        }
    }

    /** Call it once the database is open for writing. From here on the files must stay in place. */
    Journal startJournal() throws IOException {
        Journal journal = new Journal(journal(database));
        identity = currentIdentity();
        return journal;
    }

    HighWater markHighWater(Chain chain, long position) throws IOException {
        return new HighWater(lock, chain, position);
    }

    /** Lets the next start take a store that has gone back in time. */
    void forgetHighWater() throws IOException {
        HighWater.clear(lock);
    }

    Path markMoved(String successor) throws IOException {
        return Files.writeString(
                dir.resolve(MOVED),
                "This store was moved to " + successor + ".\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.SYNC);
    }

    /** SQLite would go on writing to a file that has lost its name, and every record would vanish with the process. */
    boolean areStillInPlace() {
        try {
            return currentIdentity().equals(identity);
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        release(dir, lock);
    }

    private void checkNothingIsLost() throws IOException {
        long committed = HighWater.read(lock);
        long kept = committed == 0 ? 0 : new SqliteAuditReader(dir).positionBeforeLast(0);
        if (kept < committed) {
            throw new StoreException("the store in " + dir + " has lost commits: its audit log ends at record " + kept
                    + " of " + committed + ", and serving it would give spent uses again. Put back its files "
                    + DATABASE + "*, or run `plangate store restore --in-place`.");
        }
    }

    /** The file gets its name only when it is complete, so an empty one is always damage and never a first start. */
    private void create() throws IOException, SQLException {
        if (Files.exists(log(database))) {
            throw new StoreException(
                    database + " is missing, but " + log(database).getFileName()
                            + " is there. Restore the database, or remove that file too to start afresh.");
        }
        forgetHighWater();
        Path draft = dir.resolve(DATABASE + ".new");
        Files.deleteIfExists(draft);
        Files.createFile(draft, ownerOnly(dir, "rw-------"));
        try (Sql sql = new SqliteSql(draft, SqliteSql.Access.WRITE)) {
            sql.execute("PRAGMA journal_mode = MEMORY");
            Schema.migrate(sql);
        }
        Files.move(draft, database);
    }

    private List<Object> currentIdentity() throws IOException {
        List<Object> keys = new ArrayList<>();
        for (Path file : List.of(database, log(database), journal(database))) {
            keys.add(Objects.requireNonNullElse(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file));
        }
        return keys;
    }

    private static void release(Path dir, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            SERVED_HERE.remove(dir);
        }
    }

    private static StoreException inUse(Path dir) {
        return new StoreException(
                "another gateway is serving the store in " + dir + ". Stop it, or give this one its own store.dir.");
    }

    static FileAttribute<?>[] ownerOnly(Path path, String permissions) {
        return PrivateFiles.permissions(path, permissions);
    }
}
