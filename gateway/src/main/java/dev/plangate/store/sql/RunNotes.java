package dev.plangate.store.sql;

import dev.plangate.store.RunRef;
import dev.plangate.store.RunStore;
import dev.plangate.store.StoredRun;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which run last used which session. */
final class RunNotes extends LastUses<RunNotes.Use> {
    private static final String NO_LIVE_PLAN = "NOT EXISTS (SELECT 1 FROM plans p WHERE p.agent = runs.agent"
            + " AND p.run = runs.label AND p.state IN ('pending', 'approved') AND p.expires_at > ?)";

    record Use(RunRef run, String session) {}

    private final Clock clock;

    RunNotes(Duration period, Clock clock) {
        super(period);
        this.clock = clock;
    }

    void add(RunRef run, String session) {
        add(new Use(run, session), clock.millis());
    }

    @Override
    void write(Sql sql, Map<Use, Long> notes) throws SQLException {
        List<Object[]> runs = new ArrayList<>();
        List<Object[]> times = new ArrayList<>();
        List<Object[]> sessions = new ArrayList<>();
        List<String> agents = new ArrayList<>();
        notes.forEach((use, seen) -> {
            RunRef run = use.run();
            String id = StoredRun.idOf(run);
            runs.add(new Object[] {id, run.agent(), run.storedLabel(), seen, seen});
            times.add(new Object[] {seen, id, seen});
            sessions.add(new Object[] {id, use.session()});
            agents.add(run.agent());
        });
        int[] added = sql.updateEach("INSERT INTO runs VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", runs);
        sql.updateEach("UPDATE runs SET seen_at = ? WHERE id = ? AND seen_at < ?", times);
        sql.updateEach(
                "INSERT INTO run_sessions SELECT ?, id FROM sessions WHERE id = ? ON CONFLICT DO NOTHING", sessions);
        Set<String> withNewRuns = new HashSet<>();
        for (int i = 0; i < added.length; i++) {
            if (added[i] > 0 && withNewRuns.add(agents.get(i))) {
                forgetOld(sql, agents.get(i));
            }
        }
    }

    private void forgetOld(Sql sql, String agent) throws SQLException {
        sql.update(
                "DELETE FROM runs WHERE agent = ? AND seen_at < ? AND " + NO_LIVE_PLAN
                        + " AND NOT EXISTS (SELECT 1 FROM run_sessions WHERE run = runs.id)",
                agent,
                clock.instant().minus(RunStore.QUIET),
                clock.instant());
        long surplus = sql.number("SELECT count(*) FROM runs WHERE agent = ?", agent) - RunStore.MOST_PER_AGENT;
        if (surplus > 0) {
            for (String id : sql.list(
                    "SELECT id FROM runs WHERE agent = ? AND " + NO_LIVE_PLAN + " ORDER BY seen_at LIMIT ?",
                    row -> row.getString(1),
                    agent,
                    clock.instant(),
                    surplus)) {
                sql.update("DELETE FROM run_sessions WHERE run = ?", id);
                sql.update("DELETE FROM runs WHERE id = ?", id);
            }
        }
    }
}
