package dev.plangate.store;

import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that {@link AuditSearcher} needs of a database. One thread uses it for one job; every method blocks. */
public interface AuditBlocks extends AutoCloseable {
    /** Blocks until what is read includes every record that has been committed. */
    default void awaitCommitted() {}

    /** Retention has removed every record below this position. */
    default long oldest() {
        return 0;
    }

    /** The newest record's position, or 0. */
    long newest();

    /** The newest position, once no record can be added below it. With one writer, none ever is. */
    default long settled() {
        return newest();
    }

    /** Hands over the records from position {@code from} up to, and without, {@code to}. */
    void read(long from, long to, Consumer<AuditReader.Line> action);

    /** One more than the last saved block's number, or 0. Blocks are saved in order. */
    long saved();

    /** Null if it is not there. */
    byte @Nullable [] column(long block, String name);

    /** Commits all the columns or none. Saving a block that another process has saved changes nothing. */
    void save(long block, Map<String, byte[]> columns);

    @Override
    void close();
}
