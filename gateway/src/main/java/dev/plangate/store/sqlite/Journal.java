package dev.plangate.store.sqlite;

import dev.plangate.store.sql.Sql;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The file of transactions that are committed but not yet in the database, and the same in memory.
 *
 * <p>Frames have consecutive numbers, and the database's one row in {@code journal} names the last that it has. A frame
 * counts only if it follows that row without a gap. A database transaction that later frames may build on takes a number
 * too, so if power loss undoes it, they are void. Numbers start at random, so no other process's frame can fit.
 *
 * <p>The file has two halves, and one is overwritten only when the database has all of it. Guarded by the lock of
 * {@link Journalling}.
 */
final class Journal implements AutoCloseable {
    static final int HALF_BYTES = 2 << 20;
    private static final int LARGEST_FRAME = 64 << 10;

    /** What the database lacks, up to frame {@code last}. */
    record Backlog(List<Change> changes, long last, long bytes) {}

    private final Path path;
    /** Not a channel, which an interrupt of any caller would close for all. */
    private final RandomAccessFile file;

    private final ByteBuffer buffer = ByteBuffer.allocate(LARGEST_FRAME);
    private final List<Change> unapplied = new ArrayList<>();
    private final long[] lastInHalf = new long[2];
    private long last = new SecureRandom().nextLong() >>> 2;
    private long applied = last;
    private long unappliedBytes;
    private int half;
    private int usedOfHalf;
    private long filePointer = -1;
    private boolean holdsFrames;

    /** Empties the file, so the database must have been given what it held. */
    Journal(Path path) throws IOException {
        this.path = path;
        Files.deleteIfExists(path);
        Files.createFile(path, StoreFiles.ownerOnly(path, "rw-------"));
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    /** Records, in the open transaction, that the database has everything up to this number. */
    static void mark(Sql sql, long number) throws SQLException {
        sql.update("UPDATE journal SET applied = ?", number);
    }

    /** True once the changes would survive the process. If false, they never take effect. */
    @SuppressWarnings("ByteBufferBackingArray") // It was allocated here.
    boolean append(List<Change> changes) {
        if (!new Frame(last + 1, changes).writeTo(buffer) || !makeRoom(buffer.position())) {
            return false;
        }
        int length = buffer.position();
        long start = (long) half * HALF_BYTES + usedOfHalf;
        int before = unapplied.size();
        // First, since it may run out of memory.
        unapplied.addAll(changes);
        holdsFrames = true;
        try {
            if (filePointer != start) {
                file.seek(start);
            }
            file.write(buffer.array(), 0, length);
        } catch (IOException e) {
            // The database takes the write instead, under the same number, and reports the fault if it shares it.
            filePointer = -1;
            unapplied.subList(before, unapplied.size()).clear();
            return false;
        }
        filePointer = start + length;
        usedOfHalf += length;
        lastInHalf[half] = ++last;
        unappliedBytes += length;
        return true;
    }

    long unappliedBytes() {
        return unappliedBytes;
    }

    Backlog backlog() {
        return new Backlog(List.copyOf(unapplied), last, unappliedBytes);
    }

    /** The backlog, with the next number for a database transaction. No frame may come until that has ended. */
    Backlog backlogAndNextNumber() {
        return new Backlog(List.copyOf(unapplied), last + 1, unappliedBytes);
    }

    void applied(Backlog backlog) {
        unapplied.subList(0, backlog.changes.size()).clear();
        unappliedBytes -= backlog.bytes;
        applied = backlog.last;
        last = Math.max(last, applied);
    }

    /** Spares readers the search through old frames. It is only tried, since those count for nothing. */
    void emptyIfApplied() {
        if (holdsFrames && applied == last) {
            filePointer = -1;
            try {
                file.setLength(0);
                holdsFrames = false;
            } catch (IOException e) {
                holdsFrames = true;
            }
        }
    }

    /** The file stays only if the next start needs it. */
    @Override
    public void close() throws IOException {
        file.close();
        if (applied == last) {
            Files.deleteIfExists(path);
        }
    }

    private boolean makeRoom(int length) {
        if (applied == last) {
            half = 0;
            usedOfHalf = 0;
        } else if (usedOfHalf + length > HALF_BYTES) {
            if (lastInHalf[1 - half] > applied) {
                return false;
            }
            half = 1 - half;
            usedOfHalf = 0;
        }
        return true;
    }
}
