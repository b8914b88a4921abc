package dev.plangate.protocol;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Questions about every byte of a message, asked of eight at a time. */
final class Bytes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long TOPS = 0x8080808080808080L;
    private static final long SPACES = 0x2020202020202020L;

    private Bytes() {}

    static boolean areAscii(byte[] bytes, int from, int to) {
        long seen = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            seen |= (long) LONGS.get(bytes, at);
        }
        for (; at < to; at++) {
            seen |= bytes[at];
        }
        return (seen & TOPS) == 0;
    }

    /** Whether any is below a space. */
    static boolean holdAControl(byte[] bytes) {
        long seen = 0;
        int at = 0;
        for (; at + Long.BYTES <= bytes.length; at += Long.BYTES) {
            long eight = (long) LONGS.get(bytes, at);
            seen |= (eight - SPACES) & ~eight;
        }
        for (; at < bytes.length; at++) {
            seen |= (bytes[at] - ' ') & ~bytes[at] & 0x80;
        }
        return (seen & TOPS) != 0;
    }
}
