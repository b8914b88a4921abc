package dev.plangate.io;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A body gathered on the heap, within a size limit and the shared {@link BufferBudget}. One thread fills it, and then
 * hands it on with the duty to close it. Closing only returns the budget: the bytes stay readable.
 */
public final class Body implements AutoCloseable {
    private static final byte[] EMPTY = new byte[0];

    private final int limit;
    private final BufferBudget.@Nullable Lease lease;
    private byte[] bytes = EMPTY;
    private int length;
    private long declared;

    public Body(int limit, BufferBudget.Lease lease) {
        this.limit = limit;
        this.lease = lease;
    }

    /** For bodies whose limit is small enough to need no budget. */
    public Body(int limit) {
        this.limit = limit;
        this.lease = null;
    }

    public static Body of(byte[] bytes) {
        Body body = new Body(bytes.length);
        body.append(ByteBuffer.wrap(bytes));
        return body;
    }

    /** Refuses a declared length early. Memory is taken only as bytes arrive, since a declaration costs nothing. */
    public void expect(long declaredLength) {
        requireWithinLimit(declaredLength);
        declared = declaredLength;
    }

    /** Puts a result in its agent's share of the budget, or throws {@link OverloadedException}. */
    public void countFor(String agent) {
        if (lease != null) {
            lease.countFor(agent);
        }
    }

    /** Takes all that remains of {@code more}, or throws {@link BodyTooLargeException} or {@link OverloadedException}. */
    public void append(ByteBuffer more) {
        int count = more.remaining();
        long needed = (long) length + count;
        requireWithinLimit(needed);
        if (needed > bytes.length) {
            long most = needed <= declared ? declared : limit;
            int capacity = (int) Math.min(most, Math.max(needed, bytes.length + (long) bytes.length / 2));
            if (lease != null) {
                lease.growTo(capacity);
            }
            bytes = Arrays.copyOf(bytes, capacity);
        }
        more.get(bytes, length, count);
        length += count;
    }

    /** The backing array, valid up to {@link #length}. */
    public byte[] array() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public boolean isLarge() {
        return length > Workers.SMALL_BODY_BYTES;
    }

    /** A copy of exactly the body. */
    public byte[] toBytes() {
        return Arrays.copyOf(bytes, length);
    }

    public String text() {
        return new String(bytes, 0, length, StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        if (lease != null) {
            lease.close();
        }
    }

    private void requireWithinLimit(long total) {
        if (total > limit) {
            throw new BodyTooLargeException(limit);
        }
    }
}
