package dev.plangate.store.sqlite;

import dev.plangate.store.Admission;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanState;
import dev.plangate.store.PlanState.StepState;
import dev.plangate.store.PlanUse;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The writer's view of recent plans. No other process writes the store, so a plan is read once, and a step that a
 * batch uses many times is written once.
 */
final class PlanCounters implements Buffered {
    private static final int CACHED_PLANS = 10_000;

    private record Step(PlanRef plan, String id) {}

    /** Each state's map of steps is mutable, and never leaves the writer's thread. */
    private final Map<PlanRef, PlanState> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    private final Set<Step> changed = new LinkedHashSet<>();

    static PlanState read(Sql sql, PlanRef plan) throws SQLException {
        Map<String, StepState> steps = new HashMap<>();
        try (ResultSet rows = sql.query(
                "SELECT step, uses, finished FROM plan_steps WHERE issuer = ? AND plan = ?",
                plan.issuer(),
                plan.id())) {
            while (rows.next()) {
                steps.put(rows.getString(1), new StepState(rows.getLong(2), rows.getBoolean(3)));
            }
        }
        return new PlanState(
                sql.number("SELECT 1 FROM revocations WHERE issuer = ? AND plan = ?", plan.issuer(), plan.id()) == 1,
                steps);
    }

    Optional<Admission.Refused> refusal(Sql sql, PlanUse use) throws SQLException {
        return state(sql, use.plan()).refusal(use);
    }

    void spend(Sql sql, PlanUse use) throws SQLException {
        PlanState state = state(sql, use.plan());
        StepState step = state.step(use.step());
        put(state, use, new StepState(step.uses() + 1, step.finished()));
    }

    void finish(Sql sql, PlanUse use) throws SQLException {
        PlanState state = state(sql, use.plan());
        StepState step = state.step(use.step());
        if (!step.finished()) {
            put(state, use, new StepState(step.uses(), true));
        }
    }

    boolean revoke(Sql sql, PlanRef plan, String person, Instant now) throws SQLException {
        leastRecentFirst.computeIfPresent(plan, (same, state) -> new PlanState(true, state.steps()));
        return sql.update(
                        "INSERT INTO revocations VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        plan.issuer(),
                        plan.id(),
                        person,
                        now)
                == 1;
    }

    @Override
    public boolean isDue() {
        return false;
    }

    @Override
    public void flush(Sql sql) throws SQLException {
        for (Step step : changed) {
            StepState state = state(sql, step.plan()).step(step.id());
            sql.update(
                    "INSERT INTO plan_steps VALUES (?, ?, ?, ?, ?)"
                            + " ON CONFLICT DO UPDATE SET uses = excluded.uses, finished = excluded.finished",
                    step.plan().issuer(),
                    step.plan().id(),
                    step.id(),
                    state.uses(),
                    state.finished());
        }
    }

    /** Plans are evicted only here, when none has a change that is unwritten. */
    @Override
    public void committed() {
        changed.clear();
        while (leastRecentFirst.size() > CACHED_PLANS) {
            leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
        }
    }

    @Override
    public void rolledBack() {
        changed.clear();
        leastRecentFirst.clear();
    }

    private void put(PlanState state, PlanUse use, StepState step) {
        state.steps().put(use.step(), step);
        changed.add(new Step(use.plan(), use.step()));
    }

    private PlanState state(Sql sql, PlanRef plan) throws SQLException {
        PlanState state = leastRecentFirst.get(plan);
        if (state == null) {
            state = read(sql, plan);
            leastRecentFirst.put(plan, state);
        }
        return state;
    }
}
