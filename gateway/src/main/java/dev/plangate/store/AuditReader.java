package dev.plangate.store;

import java.util.List;
import java.util.function.Consumer;

/** Reads a store's audit log in the order it was written. It blocks, and never creates or changes anything. */
public interface AuditReader {
    /** One record, as it is exported. Positions grow, from above zero. */
    @SuppressWarnings("ArrayRecordComponent") // Handed over without a copy, and never compared.
    record Line(long position, byte[] json) {}

    /** The position after which the newest {@code count} records come. */
    long positionBeforeLast(long count);

    /** The next few records; empty at the end. */
    List<Line> after(long position);

    /** Hands over the records after {@code position} that exist now, and gives the position reached. */
    default long forEachAfter(long position, Consumer<byte[]> action) {
        long end = positionBeforeLast(0);
        long reached = position;
        while (reached < end) {
            List<Line> page = after(reached);
            if (page.isEmpty()) {
                break;
            }
            for (Line line : page) {
                action.accept(line.json());
                reached = line.position();
            }
        }
        return reached;
    }
}
