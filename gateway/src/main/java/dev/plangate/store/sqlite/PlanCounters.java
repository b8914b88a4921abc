package dev.plangate.store.sqlite;

import dev.plangate.store.Admission;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanState;
import dev.plangate.store.PlanState.StepState;
import dev.plangate.store.PlanUse;
import dev.plangate.store.sql.Buffered;
import dev.plangate.store.sql.PlanRows;
import dev.plangate.store.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Recent plans. No other process writes the store, so a plan is read once, and a step that a batch uses many times is
 * written once. It belongs to whoever may write; see {@link Journalling}.
 */
final class PlanCounters extends PlanRows implements Buffered {
    private static final int CACHED_PLANS = 10_000;

    private record Step(PlanRef plan, String id) {}

    /** Each state's map of steps is mutable, and never leaves this class. */
    private final Map<PlanRef, PlanState> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    private final Set<Step> changed = new LinkedHashSet<>();
    /** Read or changed in the open transaction, and so in doubt if that fails. */
    private final List<PlanRef> touched = new ArrayList<>();

    Optional<Admission.Refused> refusal(Sql sql, PlanUse use) throws SQLException {
        return state(sql, use.plan()).refusal(use);
    }

    void spend(Sql sql, PlanUse use) throws SQLException {
        PlanState state = state(sql, use.plan());
        StepState step = state.step(use.step());
        put(state, use, new StepState(step.uses() + 1, step.finished()));
    }

    @Override
    public void finish(Sql sql, PlanUse use) throws SQLException {
        PlanState state = state(sql, use.plan());
        StepState step = state.step(use.step());
        if (!step.finished()) {
            put(state, use, new StepState(step.uses(), true));
        }
    }

    @Override
    public boolean revoke(Sql sql, PlanRef plan, String person, Instant now) throws SQLException {
        touched.add(plan);
        leastRecentFirst.computeIfPresent(plan, (same, state) -> new PlanState(true, state.steps()));
        return super.revoke(sql, plan, person, now);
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
                    Change.Kind.STEP.statement,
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
        touched.clear();
        while (leastRecentFirst.size() > CACHED_PLANS) {
            leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
        }
    }

    @Override
    public void rolledBack() {
        changed.clear();
        touched.forEach(leastRecentFirst::remove);
        touched.clear();
    }

    private void put(PlanState state, PlanUse use, StepState step) {
        touched.add(use.plan());
        state.steps().put(use.step(), step);
        changed.add(new Step(use.plan(), use.step()));
    }

    private PlanState state(Sql sql, PlanRef plan) throws SQLException {
        PlanState state = leastRecentFirst.get(plan);
        if (state == null) {
            state = read(sql, plan);
            touched.add(plan);
            leastRecentFirst.put(plan, state);
        }
        return state;
    }
}
