package dev.plangate.store.sqlite;

import dev.plangate.store.ChainHead;
import dev.plangate.store.sql.Notice;
import dev.plangate.store.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects a write's {@link Change}s in place of running them. Any query, or any other statement, fails. */
final class JournalSql extends Sql {
    private static final Map<String, Change.Kind> KINDS =
            Stream.of(Change.Kind.values()).collect(Collectors.toMap(kind -> kind.statement, kind -> kind));

    /** An ordinary turn of events, so it takes no stack trace. */
    private static final class NeedsDatabase extends SQLException {
        private static final long serialVersionUID = 1;

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    private final List<Change> changes = new ArrayList<>();

    /** Since the last {@link #begin}, which reuses the list. */
    List<Change> changes() {
        return changes;
    }

    void begin() {
        changes.clear();
    }

    @Override
    @SuppressWarnings("NullAway") // None of these statements is given a null.
    public int update(String text, @Nullable Object... values) throws SQLException {
        Change.Kind kind = KINDS.get(text);
        if (kind == null) {
            throw new NeedsDatabase();
        }
        changes.add(new Change(kind, values));
        return 1;
    }

    @Override
    protected void insertRecord(ChainHead.Link link) {
        changes.add(new Change(Change.Kind.RECORD, new Object[] {link.line()}));
    }

    /** There is no other replica. */
    @Override
    public void tell(Notice notice, String... words) {}

    /** Nothing here can erase. */
    @Override
    public void erased() {}

    @Override
    protected Connection connection() throws SQLException {
        throw new NeedsDatabase();
    }
}
