package dev.plangate.store.sql;

import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.store.Answer;
import dev.plangate.store.ApprovalStore;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import dev.plangate.store.SessionGrant;
import dev.plangate.store.StoredApproval;
import dev.plangate.store.StoredApproval.Reply;
import dev.plangate.store.StoredApproval.State;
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
import org.jspecify.annotations.Nullable;

/** Approvals, their held arguments, and session grants. Each change of state is one conditional UPDATE. */
public final class SqlApprovals implements ApprovalStore {
    private static final int ENDED_REMEMBERED = 10_000;
    private static final int LISTED_CHARACTERS = 16 << 20;

    private final Writes writer;
    private final Reader reader;
    private final Chain chain;
    private final Clock clock;
    private final List<Consumer<String>> revocationListeners = new CopyOnWriteArrayList<>();

    SqlApprovals(Writes writer, Reader reader, Chain chain, Clock clock) {
        this.writer = writer.holding(Locks.QUESTIONS);
        this.reader = reader;
        this.chain = chain;
        this.clock = clock;
    }

    /** Part of a call's admission. */
    public boolean spend(Sql sql, String id) throws SQLException {
        return sql.update(
                        "UPDATE approvals SET state = 'ended' WHERE id = ? AND state = 'kept' AND answer = 'once' AND expires_at > ?",
                        id,
                        clock.instant())
                == 1;
    }

    /** Part of ending a run. Gives the approvals that were still waiting, as they now are. */
    List<StoredApproval> endAll(Sql sql, String agent, Predicate<StoredApproval> chosen, Reply denial)
            throws SQLException {
        List<StoredApproval> waiting = new ArrayList<>();
        for (StoredApproval approval : sql.list(
                "SELECT * FROM approvals WHERE state != 'ended' AND expires_at > ? AND agent = ?",
                SqlApprovals::approval,
                clock.instant(),
                agent)) {
            if (!chosen.test(approval)) {
                continue;
            }
            sql.update("UPDATE approvals SET state = 'ended' WHERE id = ?", approval.id());
            if (approval.state() == State.WAITING) {
                sql.update(
                        "UPDATE approvals SET answer = 'deny', person = ?, note = ? WHERE id = ?",
                        denial.person(),
                        denial.note(),
                        approval.id());
                eraseArguments(sql, approval.id());
                find(sql, approval.id()).ifPresent(waiting::add);
            }
        }
        return waiting;
    }

    @Override
    public CompletableFuture<Optional<StoredApproval>> openOrJoin(
            StoredApproval candidate, byte[] sealedArguments, int agentLimit) {
        Sql.Work<Optional<StoredApproval>> open = sql -> {
            Instant now = clock.instant();
            Optional<String> live = sql.first(
                    "SELECT id FROM approvals WHERE call_key = ? AND state != 'ended' AND expires_at > ?",
                    row -> row.getString(1),
                    candidate.call().digest(),
                    now);
            if (live.isPresent()) {
                sql.update(
                        "UPDATE approvals SET session = ? WHERE id = ? AND state = 'waiting'",
                        candidate.session(),
                        live.get());
                return find(sql, live.get());
            }
            if (SqlProposals.waitingOf(sql, candidate.agent(), now) >= agentLimit) {
                return Optional.empty();
            }
            insert(sql, candidate, sealedArguments);
            return find(sql, candidate.id());
        };
        return writer.submit(
                false, (long) sealedArguments.length + candidate.question().length(), open, opened -> {});
    }

    @Override
    public CompletableFuture<Optional<StoredApproval>> find(String id) {
        return reader.read(sql -> find(sql, id));
    }

    @Override
    public CompletableFuture<Optional<StoredApproval>> keptDenial(CallKey call) {
        return reader.read(sql -> sql.first(
                "SELECT * FROM approvals WHERE call_key = ? AND state != 'ended' AND answer = 'deny' AND expires_at > ?",
                SqlApprovals::approval,
                call.digest(),
                clock.instant()));
    }

    @Override
    public CompletableFuture<Optional<byte[]>> sealedArguments(String id) {
        return reader.read(
                sql -> sql.first("SELECT sealed FROM held_arguments WHERE approval = ?", row -> row.getBytes(1), id));
    }

    @Override
    public CompletableFuture<List<StoredApproval>> waiting(int limit) {
        return reader.read(sql -> listed(
                sql,
                "SELECT * FROM approvals WHERE position IN"
                        + " (SELECT position FROM approvals WHERE state = 'waiting' AND expires_at > ?) ORDER BY position LIMIT ?",
                limit));
    }

    @Override
    public CompletableFuture<List<StoredApproval>> overdue(int limit) {
        return reader.read(sql ->
                listed(sql, "SELECT * FROM approvals WHERE state != 'ended' AND expires_at <= ? LIMIT ?", limit));
    }

    @Override
    public CompletableFuture<Optional<StoredApproval>> answer(
            String id, Reply reply, @Nullable SessionGrant grant, AuditEntry entry) {
        State next = reply.answer() == Answer.SESSION ? State.ENDED : State.KEPT;
        return writer.submit(entry, sql -> {
            int changed = sql.update(
                    "UPDATE approvals SET state = ?, answer = ?, person = ?, note = ?, session = coalesce(?, session)"
                            + " WHERE id = ? AND state = 'waiting' AND expires_at > ?",
                    WireNames.of(next),
                    WireNames.of(reply.answer()),
                    reply.person(),
                    reply.note(),
                    grant == null ? null : grant.session(),
                    id,
                    clock.instant());
            if (changed == 0) {
                return Optional.empty();
            }
            if (grant != null) {
                insert(sql, grant);
            }
            eraseArguments(sql, id);
            chain.append(sql, entry);
            return find(sql, id);
        });
    }

    @Override
    public CompletableFuture<Boolean> expire(String id, AuditEntry entry) {
        return writer.submit(entry, sql -> {
            if (sql.update("UPDATE approvals SET state = 'ended' WHERE id = ? AND state = 'waiting'", id) == 0) {
                return false;
            }
            eraseArguments(sql, id);
            chain.append(sql, entry);
            return true;
        });
    }

    @Override
    public CompletableFuture<Void> useUp(String id) {
        return change("UPDATE approvals SET state = 'ended' WHERE id = ? AND state = 'kept'", id);
    }

    @Override
    public CompletableFuture<List<SessionGrant>> grants() {
        return reader.read(sql -> sql.list(
                "SELECT * FROM session_grants WHERE expires_at > ? ORDER BY rowid",
                SqlApprovals::sessionGrant,
                clock.instant()));
    }

    @Override
    public CompletableFuture<Optional<SessionGrant>> grant(String approvalId) {
        return reader.read(sql -> sql.first(
                "SELECT * FROM session_grants WHERE approval = ? AND expires_at > ?",
                SqlApprovals::sessionGrant,
                approvalId,
                clock.instant()));
    }

    @Override
    public CompletableFuture<Void> removeGrant(String approvalId) {
        return change("DELETE FROM session_grants WHERE approval = ?", approvalId);
    }

    @Override
    public CompletableFuture<List<Granted>> granted(int limit) {
        return reader.read(sql -> {
            List<Granted> granted = new ArrayList<>();
            long characters = 0;
            try (ResultSet rows = sql.scan(
                    "SELECT * FROM session_grants WHERE expires_at > ? ORDER BY expires_at DESC LIMIT ?",
                    clock.instant(),
                    limit)) {
                while (characters < LISTED_CHARACTERS && rows.next()) {
                    SessionGrant grant = sessionGrant(rows);
                    Optional<StoredApproval> asked = find(sql, grant.approvalId());
                    if (asked.isPresent()) {
                        granted.add(new Granted(grant, asked.get()));
                        characters += asked.get().question().length();
                    }
                }
            }
            return granted;
        });
    }

    @Override
    public CompletableFuture<Boolean> revokeGrant(String approvalId, AuditEntry entry) {
        Sql.Work<Boolean> revoke = sql -> {
            String delete = "DELETE FROM session_grants WHERE approval = ? AND expires_at > ?";
            if (sql.update(delete, approvalId, clock.instant()) == 0) {
                return false;
            }
            sql.tell(Notice.GRANT_REVOKED, approvalId);
            chain.append(sql, entry);
            return true;
        };
        return writer.submit(entry.sync(), entry.body().length, revoke, revoked -> {
            if (revoked) {
                announceRevoked(approvalId);
            }
        });
    }

    @Override
    public void onGrantRevoked(Consumer<String> listener) {
        revocationListeners.add(listener);
    }

    void announceRevoked(String approvalId) {
        revocationListeners.forEach(listener -> listener.accept(approvalId));
    }

    private CompletableFuture<Void> change(String statement, String id) {
        return writer.execute(false, 0, sql -> sql.update(statement, id));
    }

    private List<StoredApproval> listed(Sql sql, String query, int limit) throws SQLException {
        List<StoredApproval> approvals = new ArrayList<>();
        long characters = 0;
        try (ResultSet rows = sql.scan(query, clock.instant(), limit)) {
            while (characters < LISTED_CHARACTERS && rows.next()) {
                StoredApproval approval = approval(rows);
                approvals.add(approval);
                characters += approval.question().length();
            }
        }
        return approvals;
    }

    /** The approval has stopped waiting. */
    private static void eraseArguments(Sql sql, String id) throws SQLException {
        sql.update("DELETE FROM held_arguments WHERE approval = ?", id);
        sql.erased();
        sql.tell(Notice.APPROVAL, id);
    }

    private static void insert(Sql sql, StoredApproval approval, byte[] sealedArguments) throws SQLException {
        sql.update(
                "INSERT INTO approvals (id, call_key, agent, session, argument_bytes, created_at, expires_at, state, question)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, 'waiting', ?)",
                approval.id(),
                approval.call().digest(),
                approval.agent(),
                approval.session(),
                approval.argumentBytes(),
                approval.created(),
                approval.expires(),
                approval.question());
        sql.update("INSERT INTO held_arguments VALUES (?, ?)", approval.id(), sealedArguments);
        sql.update(
                "DELETE FROM approvals WHERE state = 'ended' AND position <= (SELECT max(position) FROM approvals) - ?"
                        + " AND id NOT IN (SELECT approval FROM session_grants)",
                ENDED_REMEMBERED);
    }

    private void insert(Sql sql, SessionGrant grant) throws SQLException {
        sql.update("DELETE FROM session_grants WHERE expires_at <= ?", clock.instant());
        sql.update(
                "INSERT INTO session_grants VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                grant.approvalId(),
                grant.agent(),
                grant.session(),
                grant.server(),
                grant.toolDigest(),
                grant.approver(),
                grant.expires(),
                Json.text(Reason.toJson(grant.reasons())));
    }

    static Optional<StoredApproval> find(Sql sql, String id) throws SQLException {
        return sql.first("SELECT * FROM approvals WHERE id = ?", SqlApprovals::approval, id);
    }

    private static StoredApproval approval(ResultSet row) throws SQLException {
        String answer = row.getString("answer");
        return new StoredApproval(
                row.getString("id"),
                new CallKey(row.getString("call_key")),
                row.getString("agent"),
                row.getString("session"),
                row.getString("question"),
                row.getInt("argument_bytes"),
                Instant.ofEpochMilli(row.getLong("created_at")),
                Instant.ofEpochMilli(row.getLong("expires_at")),
                WireNames.parse(State.class, row.getString("state")).orElseThrow(),
                answer == null
                        ? null
                        : new Reply(
                                WireNames.parse(Answer.class, answer).orElseThrow(),
                                row.getString("person"),
                                row.getString("note")));
    }

    private static SessionGrant sessionGrant(ResultSet row) throws SQLException {
        return new SessionGrant(
                row.getString("approval"),
                row.getString("agent"),
                row.getString("session"),
                row.getString("server"),
                row.getString("tool_digest"),
                Json.parse(row.getString("reasons"))
                        .valueStream()
                        .map(Reason::fromJson)
                        .toList(),
                row.getString("approver"),
                Instant.ofEpochMilli(row.getLong("expires_at")));
    }
}
