package dev.plangate.store.sqlite;

import dev.plangate.store.sql.Buffered;
import dev.plangate.store.sql.Chain;
import dev.plangate.store.sql.Sql;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * The position of the newest committed record, kept apart from the log. A write-ahead log or journal that has lost its
 * end looks like one whose last write was torn, and only this tells the two apart.
 *
 * <p>It is a mapped word, so it costs a commit no system call, and outlives the process. Power loss may keep it and undo
 * commits that were not synced, so it counts only in the boot that wrote it.
 */
final class HighWater implements Buffered {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
    private static final long UNKNOWN_BOOT = 0;
    private static final int BYTES = 2 * Long.BYTES;

    private final ByteBuffer mapped;
    private final Chain chain;
    private final long positionBeforeChain;

    /** {@code position} is that of the chain's committed head. */
    HighWater(FileChannel file, Chain chain, long position) throws IOException {
        // Written first, so that a full disk is an exception here and not a fault in the mapping.
        file.write(ByteBuffer.allocate(BYTES).putLong(position).putLong(boot()).flip(), 0);
        this.mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
        this.chain = chain;
        this.positionBeforeChain = position - chain.committedHead().seq();
    }

    /** Zero if the file says nothing about this boot. */
    static long read(FileChannel file) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES);
        long boot = boot();
        return file.read(bytes, 0) == BYTES && boot != UNKNOWN_BOOT && bytes.getLong(Long.BYTES) == boot
                ? bytes.getLong(0)
                : 0;
    }

    static void clear(FileChannel file) throws IOException {
        file.write(ByteBuffer.allocate(BYTES), 0);
    }

    @Override
    public boolean isDue() {
        return false;
    }

    @Override
    public void flush(Sql sql) {}

    /** Must follow the chain's. */
    @Override
    public void committed() {
        mapped.putLong(0, positionBeforeChain + chain.committedHead().seq());
    }

    @Override
    public void rolledBack() {}

    private static long boot() {
        try {
            return UUID.fromString(Files.readString(BOOT_ID).strip()).getLeastSignificantBits();
        } catch (IOException | IllegalArgumentException notLinux) {
            return UNKNOWN_BOOT;
        }
    }
}
