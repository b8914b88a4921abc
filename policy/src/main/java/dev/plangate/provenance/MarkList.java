package dev.plangate.provenance;

import java.util.Arrays;

/** The marks of one text as they are made. Most repeats are left out, and so is all beyond a limit. */
final class MarkList {
    /** More would not stay in the processor's cache. */
    private static final int MOST_RECENT = 1 << 13;

    private final long[] recent;
    private final int limit;
    private long[] marks = new long[64];
    private int size;
    private boolean overflowed;

    MarkList(long textBytes, long limit) {
        this.recent = new long[Integer.highestOneBit((int) Math.max(16, Math.min(MOST_RECENT, textBytes / 16)))];
        this.limit = (int) Math.min(limit, 1 << 28);
    }

    void add(long mark) {
        int slot = (int) mark & (recent.length - 1);
        if (recent[slot] == mark) {
            return;
        }
        recent[slot] = mark;
        if (size >= limit) {
            overflowed = true;
            return;
        }
        if (size == marks.length) {
            marks = Arrays.copyOf(marks, Math.min(limit, 2 * size));
        }
        marks[size++] = mark;
    }

    /** Takes out, from position {@code from} on, those that {@code other} has. */
    void remove(int from, MarkList other) {
        Arrays.sort(other.marks, 0, other.size);
        int kept = from;
        for (int i = from; i < size; i++) {
            if (Arrays.binarySearch(other.marks, 0, other.size, marks[i]) < 0) {
                marks[kept++] = marks[i];
            }
        }
        size = kept;
    }

    boolean overflowed() {
        return overflowed;
    }

    int size() {
        return size;
    }

    /** Valid up to {@link #size}. */
    long[] array() {
        return marks;
    }
}
