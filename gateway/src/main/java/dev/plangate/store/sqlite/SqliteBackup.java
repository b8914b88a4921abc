package dev.plangate.store.sqlite;

import dev.plangate.store.StoreException;
import dev.plangate.store.sql.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Copies of the embedded store. A backup is marked as one, so that no gateway serves it unless it has been restored.
 * Every method blocks, and throws {@link StoreException}.
 */
public final class SqliteBackup {
    private SqliteBackup() {}

    /** Copies the store as of one commit, whether or not a gateway serves it. The file appears only when it is whole. */
    public static void take(Path dir, Path file) {
        SqliteAuditReader store = new SqliteAuditReader(dir);
        Path folder = file.toAbsolutePath().resolveSibling("");
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new StoreException(file + " already exists, and a backup overwrites nothing");
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new StoreException(folder + " is not a folder that you can write to");
        }
        try {
            Path draft = Files.createTempFile(folder, ".plangate-backup", ".part");
            try {
                JournalCopy journal = store.journal();
                store.readDatabase(sql -> copy(sql, draft));
                try (Sql sql = new SqliteSql(draft, SqliteSql.Access.WRITE)) {
                    journal.replay(sql);
                    Schema.markAsBackup(sql);
                }
                publish(draft, file);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException | SQLException e) {
            throw new StoreException("the backup " + file + " cannot be written: " + e.getMessage(), e);
        }
    }

    /**
     * Makes a backup the store in {@code dir}, which must have none.
     *
     * @param prepare is given the folder of a draft, which becomes the store only if it returns
     */
    public static void restore(Path file, Path dir, Consumer<Path> prepare) {
        if (!Files.isRegularFile(file)) {
            throw new StoreException("there is no backup at " + file);
        }
        try (StoreFiles files = StoreFiles.lock(dir)) {
            Path database = files.database();
            if (Files.exists(database)
                    || Files.exists(StoreFiles.log(database))
                    || Files.exists(StoreFiles.journal(database))) {
                throw new StoreException("there is a store at " + database + ". Move " + StoreFiles.DATABASE
                        + "* to another folder and keep them: they hold the records since the backup.");
            }
            Path drafts = Files.createTempDirectory(dir, "restoring");
            try {
                Path draft = drafts.resolve(StoreFiles.DATABASE);
                unpack(file, draft);
                prepare.accept(drafts);
                if (Files.exists(StoreFiles.log(draft))) {
                    throw new StoreException("the restored store did not close cleanly; nothing was changed");
                }
                files.forgetHighWater();
                publish(draft, database);
            } finally {
                remove(drafts);
            }
        } catch (IOException e) {
            throw StoreFiles.explain(dir, e);
        } catch (SQLException e) {
            throw StoreFiles.explain(file, e);
        }
    }

    /** Lets the store in {@code dir} be opened although it has lost commits. The caller must then make it safe. */
    public static void acceptLoss(Path dir) {
        try (StoreFiles files = StoreFiles.lock(dir)) {
            files.forgetHighWater();
        } catch (IOException e) {
            throw StoreFiles.explain(dir, e);
        }
    }

    /** The reader may try again, and SQLite writes only into an empty file. */
    private static int copy(Sql sql, Path draft) throws SQLException {
        try {
            Files.write(draft, new byte[0]);
            return sql.update("VACUUM INTO ?", draft.toString());
        } catch (IOException | SQLException e) {
            throw new StoreException("the store cannot be copied to " + draft.getParent() + ": " + e.getMessage(), e);
        }
    }

    private static void unpack(Path file, Path draft) throws IOException, SQLException {
        Files.createFile(draft, StoreFiles.ownerOnly(draft, "rw-------"));
        try (OutputStream out = Files.newOutputStream(draft)) {
            Files.copy(file, out);
        }
        try (Sql sql = new SqliteSql(draft, SqliteSql.Access.WRITE)) {
            Schema.unmarkBackup(sql, file);
        }
    }

    private static void publish(Path draft, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
        Files.move(draft, file);
        try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling(""))) {
            folder.force(true);
        }
    }

    private static void remove(Path folder) throws IOException {
        List<Path> files;
        try (Stream<Path> listed = Files.list(folder)) {
            files = listed.toList();
        }
        for (Path file : files) {
            Files.delete(file);
        }
        Files.delete(folder);
    }
}
