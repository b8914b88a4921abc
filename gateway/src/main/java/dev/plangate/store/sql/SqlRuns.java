package dev.plangate.store.sql;

import dev.plangate.document.Json;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.PlanRef;
import dev.plangate.store.RunRef;
import dev.plangate.store.RunStore;
import dev.plangate.store.StoredApproval;
import dev.plangate.store.StoredRun;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs. Whatever belongs to a run ends in {@link #end(Sql, Order)}. */
final class SqlRuns implements RunStore {
    private static final String LIVE_PLANS = " FROM plans p WHERE p.state IN ('pending', 'approved')"
            + " AND p.expires_at > ? AND NOT EXISTS (SELECT 1 FROM revocations v WHERE v.issuer = p.issuer AND v.plan = p.id)";
    private static final String SELECT = "SELECT r.agent, r.label, r.started_at, r.seen_at,"
            + " (SELECT count(*) FROM run_sessions s WHERE s.run = r.id) AS sessions,"
            + " (SELECT count(*) FROM run_sessions s JOIN session_grants g ON g.session = s.session"
            + " WHERE s.run = r.id AND g.expires_at > ?) AS grants,"
            + " (SELECT count(*)" + LIVE_PLANS + " AND p.agent = r.agent AND p.run = r.label) AS plans FROM runs r";

    private final Writes writer;
    private final Reader reader;
    private final Chain chain;
    private final RunNotes notes;
    private final SqlSessions sessions;
    private final SqlApprovals approvals;
    private final PlanRows counters;
    private final LedgerEnding ledgers;
    private final Clock clock;
    private final List<Consumer<Ended>> listeners = new CopyOnWriteArrayList<>();

    SqlRuns(
            Writes writer,
            Reader reader,
            Chain chain,
            RunNotes notes,
            SqlSessions sessions,
            SqlApprovals approvals,
            PlanRows counters,
            LedgerEnding ledgers,
            Clock clock) {
        this.writer = writer.holding(Locks.SESSIONS);
        this.reader = reader;
        this.chain = chain;
        this.notes = notes;
        this.sessions = sessions;
        this.approvals = approvals;
        this.counters = counters;
        this.ledgers = ledgers;
        this.clock = clock;
    }

    @Override
    public void note(RunRef run, String session) {
        notes.add(run, session);
    }

    @Override
    public CompletableFuture<List<StoredRun>> list(Predicate<String> agents, int limit) {
        return readAfterNotes(sql -> {
            Instant now = clock.instant();
            List<StoredRun> runs = new ArrayList<>();
            try (ResultSet rows = sql.scan(SELECT + " ORDER BY r.seen_at DESC", now, now)) {
                while (runs.size() < limit && rows.next()) {
                    StoredRun run = run(rows);
                    boolean quiet = run.sessions() + run.plans() == 0
                            && run.lastSeen().plus(QUIET).isBefore(now);
                    if (!quiet && agents.test(run.ref().agent())) {
                        runs.add(run);
                    }
                }
            }
            return runs;
        });
    }

    @Override
    public CompletableFuture<Optional<StoredRun>> find(String id) {
        return readAfterNotes(sql -> find(sql, id));
    }

    @Override
    public CompletableFuture<Optional<Ended>> end(Order order) {
        return writer.holding(Locks.EVERYTHING)
                .submit(true, 0, sql -> end(sql, order), ended -> ended.ifPresent(this::announce));
    }

    @Override
    public void onEnded(Consumer<Ended> listener) {
        listeners.add(listener);
    }

    private Optional<Ended> end(Sql sql, Order order) throws SQLException {
        notes.writeNow(sql);
        RunRef run = order.run();
        String id = StoredRun.idOf(run);
        Optional<StoredRun> found = find(sql, id);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        List<String> used = sql.list("SELECT session FROM run_sessions WHERE run = ?", row -> row.getString(1), id);
        for (String session : used) {
            SqlSessions.delete(sql, session);
        }
        List<StoredApproval> held = approvals.endAll(sql, run.agent(), order.isOfRun(), order.denial());
        List<PlanRef> plans = revokePlans(sql, run, order.denial().person());
        ledgers.delete(sql, run);
        sql.update("DELETE FROM runs WHERE id = ?", id);

        Ended ended = new Ended(run, used, found.get().sessionApprovals(), held, plans);
        sql.tell(Notice.RUN_ENDED, Json.text(toJson(ended)));
        for (AuditEntry record : order.records().apply(ended)) {
            chain.append(sql, record);
        }
        return Optional.of(ended);
    }

    private List<PlanRef> revokePlans(Sql sql, RunRef run, String person) throws SQLException {
        List<PlanRef> plans = sql.list(
                "SELECT p.issuer, p.id" + LIVE_PLANS + " AND p.agent = ? AND p.run = ? ORDER BY p.id",
                row -> new PlanRef(row.getString(1), row.getString(2)),
                clock.instant(),
                run.agent(),
                run.storedLabel());
        for (PlanRef plan : plans) {
            counters.revoke(sql, plan, person, clock.instant());
        }
        return plans;
    }

    /** Another replica has ended a run. A held call's question may be long, so it is read and not sent. */
    void heard(Sql sql, String words) throws SQLException {
        JsonNode json = Json.parse(words);
        List<StoredApproval> held = new ArrayList<>();
        for (JsonNode id : json.path("held")) {
            SqlApprovals.find(sql, id.asString()).ifPresent(held::add);
        }
        announce(new Ended(
                new RunRef(json.path("agent").asString(), json.path("label").stringValue(null)),
                json.path("sessions").valueStream().map(JsonNode::asString).toList(),
                json.path("grants").asInt(),
                held,
                json.path("plans")
                        .valueStream()
                        .map(plan -> new PlanRef(
                                plan.path(0).asString(), plan.path(1).asString()))
                        .toList()));
    }

    private static JsonNode toJson(Ended ended) {
        ObjectNode json = Json.object()
                .put("agent", ended.run().agent())
                .put("label", ended.run().label())
                .put("grants", ended.sessionApprovals());
        json.set("sessions", Json.array(ended.sessions()));
        json.set(
                "held",
                Json.array(ended.heldCalls().stream().map(StoredApproval::id).toList()));
        ArrayNode plans = json.putArray("plans");
        ended.plans().forEach(plan -> plans.addArray().add(plan.issuer()).add(plan.id()));
        return json;
    }

    private void announce(Ended ended) {
        listeners.forEach(listener -> listener.accept(ended));
        ended.sessions().forEach(sessions::announce);
    }

    private <T> CompletableFuture<T> readAfterNotes(Sql.Work<T> read) {
        return notes.isEmpty()
                ? reader.read(read)
                : writer.execute(false, 0, notes::writeNow).thenCompose(written -> reader.read(read));
    }

    private Optional<StoredRun> find(Sql sql, String id) throws SQLException {
        return sql.first(SELECT + " WHERE r.id = ?", SqlRuns::run, clock.instant(), clock.instant(), id);
    }

    private static StoredRun run(ResultSet row) throws SQLException {

        return new StoredRun(
                RunRef.ofStored(row.getString("agent"), row.getString("label")),
                Instant.ofEpochMilli(row.getLong("started_at")),
                Instant.ofEpochMilli(row.getLong("seen_at")),
                row.getInt("sessions"),
                row.getInt("grants"),
                row.getInt("plans"));
    }
}
