package dev.plangate.store.sql;

import dev.plangate.document.WireNames;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.ProposalStore;
import dev.plangate.store.RunRef;
import dev.plangate.store.StoredPlan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Proposed plans. */
final class SqlProposals implements ProposalStore {
    private static final String COLUMNS = "p.id, p.issuer, p.agent, p.run, p.state, p.created_at, p.expires_at,"
            + " p.ruled_by, p.ruled_at, p.note, p.summary, r.person AS revoked_by";
    private static final String TABLES =
            " FROM plans p LEFT JOIN revocations r ON r.issuer = p.issuer AND r.plan = p.id";
    private static final String SELECT = "SELECT " + COLUMNS + TABLES;
    private static final String WAITING = "p.state = 'pending' AND r.person IS NULL AND p.expires_at > ?";
    private static final String LIVE = "p.state IN ('pending', 'approved') AND r.person IS NULL AND p.expires_at > ?";
    private static final String STATUS = "CASE WHEN p.state NOT IN ('pending', 'approved') THEN p.state"
            + " WHEN r.person IS NOT NULL THEN 'revoked' WHEN p.expires_at <= ? THEN 'expired' ELSE p.state END";

    private final Writes writer;
    private final Reader reader;
    private final Chain chain;
    private final Clock clock;

    SqlProposals(Writes writer, Reader reader, Chain chain, Clock clock) {
        this.writer = writer.holding(Locks.QUESTIONS);
        this.reader = reader;
        this.chain = chain;
        this.clock = clock;
    }

    /** The agent's calls and plans that wait for a person, which share one limit. */
    static long waitingOf(Sql sql, String agent, Instant now) throws SQLException {
        return sql.number("SELECT count(*)" + TABLES + " WHERE p.agent = ? AND " + WAITING, agent, now)
                + sql.number(
                        "SELECT count(*) FROM approvals WHERE agent = ? AND state = 'waiting' AND expires_at > ?",
                        agent,
                        now);
    }

    @Override
    public CompletableFuture<Opening> openOrJoin(
            String key, Sealed candidate, Bounds bounds, List<AuditEntry> records) {
        Sql.Work<Opening> open = sql -> {
            Instant now = clock.instant();
            Optional<StoredPlan> same = sql.first(
                    SELECT + " WHERE p.join_key = ? AND r.person IS NULL AND p.expires_at > ?",
                    SqlProposals::plan,
                    key,
                    now);
            if (same.isPresent()) {
                return new Opened(same.get());
            }
            Full full = boundReached(sql, candidate.plan(), bounds, now);
            if (full != null) {
                return full;
            }
            insert(sql, key, candidate);
            prune(sql, candidate.plan().run().agent(), bounds, now);
            for (AuditEntry record : records) {
                chain.append(sql, record);
            }
            return new Opened(candidate.plan());
        };
        return writer.submit(false, candidate.content().length, open, opened -> {});
    }

    @Override
    public CompletableFuture<Void> detach(String id) {
        return writer.execute(false, 0, sql -> sql.update("UPDATE plans SET join_key = NULL WHERE id = ?", id));
    }

    @Override
    public CompletableFuture<Boolean> settle(Sealed settled, AuditEntry record) {
        Sql.Work<Boolean> settle = sql -> {
            Instant deadline = settled.plan().state() == PlanStatus.EXPIRED ? Instant.EPOCH : clock.instant();
            String id = settled.plan().id();
            if (sql.number("SELECT 1" + TABLES + " WHERE p.id = ? AND " + WAITING, id, deadline) == 0) {
                return false;
            }
            update(sql, settled);
            chain.append(sql, record);
            return true;
        };
        return writer.submit(record.sync(), settled.content().length, settle, changed -> {});
    }

    @Override
    public CompletableFuture<Optional<StoredPlan>> find(String id) {
        return reader.read(sql -> sql.first(SELECT + " WHERE p.id = ?", SqlProposals::plan, id));
    }

    @Override
    public CompletableFuture<Optional<Sealed>> load(String id) {
        return reader.read(sql -> sql.first(
                "SELECT p.content, p.token, " + COLUMNS + TABLES + " WHERE p.id = ?",
                row -> new Sealed(plan(row), row.getBytes("content"), row.getBytes("token")),
                id));
    }

    @Override
    public CompletableFuture<List<StoredPlan>> list(Query query) {
        StringBuilder text = new StringBuilder(SELECT + " WHERE TRUE");
        List<Object> values = new ArrayList<>();
        if (query.agent() != null) {
            text.append(" AND p.agent = ?");
            values.add(query.agent());
        }
        if (query.run() != null) {
            text.append(" AND p.run = ?");
            values.add(query.run());
        }
        if (query.status() != null) {
            text.append(" AND " + STATUS + " = ?");
            values.addAll(List.of(clock.instant(), WireNames.of(query.status())));
        }
        if (query.before() != null) {
            text.append(" AND p.position < (SELECT position FROM plans WHERE id = ?)");
            values.add(query.before());
        }
        values.add(query.limit());
        return reader.read(
                sql -> sql.list(text + " ORDER BY p.position DESC LIMIT ?", SqlProposals::plan, values.toArray()));
    }

    @Override
    public CompletableFuture<List<StoredPlan>> waiting(int limit) {
        return reader.read(sql -> sql.list(
                SELECT + " WHERE " + WAITING
                        + " ORDER BY row_number() OVER (PARTITION BY p.agent ORDER BY p.position), p.position LIMIT ?",
                SqlProposals::plan,
                clock.instant(),
                limit));
    }

    @Override
    public CompletableFuture<List<StoredPlan>> overdue(int limit) {
        return reader.read(sql -> sql.list(
                SELECT + " WHERE p.state = 'pending' AND r.person IS NULL AND p.expires_at <= ? LIMIT ?",
                SqlProposals::plan,
                clock.instant(),
                limit));
    }

    @Override
    public CompletableFuture<List<Sealed>> kept(RunRef run, Instant expiringAfter) {
        return reader.read(sql -> kept(sql, run, expiringAfter));
    }

    static List<Sealed> kept(Sql sql, RunRef run, Instant expiringAfter) throws SQLException {
        return sql.list(
                "SELECT p.token, " + COLUMNS + TABLES
                        + " WHERE p.agent = ? AND p.run = ? AND p.state = 'approved' AND p.expires_at > ?"
                        + " ORDER BY p.ruled_at, p.position",
                row -> new Sealed(plan(row), new byte[0], row.getBytes("token")),
                run.agent(),
                run.storedLabel(),
                expiringAfter);
    }

    private static @Nullable Full boundReached(Sql sql, StoredPlan plan, Bounds bounds, Instant now)
            throws SQLException {
        String agent = plan.run().agent();
        String live = "SELECT count(*)" + TABLES + " WHERE p.agent = ? AND " + LIVE;
        if (plan.state() == PlanStatus.INFEASIBLE) {
            return null;
        }
        if (plan.state() == PlanStatus.PENDING && waitingOf(sql, agent, now) >= bounds.waiting()) {
            return Full.WAITING;
        }
        if (sql.number(live + " AND p.run = ?", agent, now, plan.run().storedLabel()) >= bounds.liveInRun()) {
            return Full.RUN;
        }
        return sql.number(live, agent, now) >= bounds.live() ? Full.AGENT : null;
    }

    private static void insert(Sql sql, String key, Sealed candidate) throws SQLException {
        StoredPlan plan = candidate.plan();
        sql.update(
                "INSERT INTO plans (id, issuer, join_key, agent, run, state, created_at, expires_at, summary, content)"
                        + " VALUES (?, ?, ?, ?, ?, 'pending', ?, ?, '', ?)",
                plan.id(),
                plan.ref().issuer(),
                key,
                plan.run().agent(),
                plan.run().storedLabel(),
                plan.created(),
                plan.expires(),
                new byte[0]);
        update(sql, candidate);
    }

    private static void update(Sql sql, Sealed sealed) throws SQLException {
        StoredPlan plan = sealed.plan();
        StoredPlan.Ruling ruling = plan.ruling();
        sql.update(
                "UPDATE plans SET state = ?, expires_at = ?, ruled_by = ?, ruled_at = ?, note = ?, summary = ?,"
                        + " token = ?, content = ? WHERE id = ?",
                WireNames.of(plan.state()),
                plan.expires(),
                ruling == null ? null : ruling.person(),
                ruling == null ? null : ruling.time(),
                ruling == null ? null : ruling.note(),
                plan.summary(),
                sealed.token(),
                sealed.content(),
                plan.id());
        sql.tell(Notice.PLAN, plan.id());
    }

    /** Infeasible plans are counted apart, since they cost nothing to make and would push the others out. */
    private static void prune(Sql sql, String agent, Bounds bounds, Instant now) throws SQLException {
        String delete = "DELETE FROM plans WHERE position IN (SELECT position FROM (SELECT p.position,"
                + " row_number() OVER (ORDER BY p.position DESC) AS age" + TABLES + " WHERE p.agent = ? AND ";
        sql.update(delete + "p.state = 'infeasible') AS ended WHERE age > ?)", agent, bounds.infeasible());
        sql.update(
                delete + "p.state != 'infeasible' AND NOT (" + LIVE + ")) AS ended WHERE age > ?)",
                agent,
                now,
                bounds.ended());
    }

    private static StoredPlan plan(ResultSet row) throws SQLException {

        return new StoredPlan(
                new PlanRef(row.getString("issuer"), row.getString("id")),
                RunRef.ofStored(row.getString("agent"), row.getString("run")),
                row.getString("summary"),
                WireNames.parse(PlanStatus.class, row.getString("state")).orElseThrow(),
                Instant.ofEpochMilli(row.getLong("created_at")),
                Instant.ofEpochMilli(row.getLong("expires_at")),
                row.getObject("ruled_at") == null
                        ? null
                        : new StoredPlan.Ruling(
                                row.getString("ruled_by"),
                                Instant.ofEpochMilli(row.getLong("ruled_at")),
                                row.getString("note")),
                row.getString("revoked_by"));
    }
}
