package dev.plangate.store.sql;

import dev.plangate.grant.Budget;
import dev.plangate.grant.BudgetHolder;
import dev.plangate.grant.BudgetShare;
import dev.plangate.store.BudgetStore;
import dev.plangate.store.Shortfall;
import dev.plangate.store.Tally;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The table of budgets' use: one row for each counter, which holds its whole {@link Tally}. */
public final class BudgetCounters {
    private static final long TIDY_EVERY_MILLIS = 60_000;
    private static final String OF_COUNTER =
            " WHERE budget = ? AND per = ? AND agent = ? AND agent_group = ? AND run = ? AND tool = ?";
    private static final String LIVE =
            " FROM budget_counters WHERE budget = ? AND per = ? AND expires_at > ? AND used_at > ?";
    private static final String OF_OTHER_RUNS = LIVE + " AND agent = ? AND run != ?";

    private record Row(String budget, String per, BudgetHolder holder, Tally tally) {
        static final String COLUMNS = "SELECT budget, per, agent, agent_group, run, tool, tally";

        static Row read(ResultSet row) throws SQLException {
            return new Row(
                    row.getString(1),
                    row.getString(2),
                    new BudgetHolder(row.getString(3), row.getString(4), row.getString(5), row.getString(6)),
                    Tally.decode(row.getString(7)));
        }
    }

    private final Clock clock;
    private volatile long tidiedAt;

    BudgetCounters(Clock clock) {
        this.clock = clock;
    }

    /** Only reads. */
    public List<Shortfall> shortfalls(Sql sql, List<BudgetShare> shares) throws SQLException {
        long now = clock.millis();
        List<Shortfall> shortfalls = new ArrayList<>();
        for (BudgetShare share : shares) {
            Tally tally = tally(sql, share, now);
            shortfalls.addAll(tally.shortfalls(share));
            if (tally.isEmpty() && share.budget().per().contains(Budget.Per.RUN)) {
                tooManyRuns(sql, share, now).ifPresent(shortfalls::add);
            }
        }
        return shortfalls;
    }

    public void spend(Sql sql, List<BudgetShare> shares) throws SQLException {
        for (BudgetShare share : shares) {
            add(sql, share, 1, share.amount(), 0);
        }
    }

    public void countResult(Sql sql, List<BudgetShare> shares, long bytes) throws SQLException {
        for (BudgetShare share : shares) {
            if (bytes > 0 && share.budget().limits(Budget.Measure.RESULT_BYTES)) {
                add(sql, share, 0, BigDecimal.ZERO, bytes);
            }
        }
    }

    BudgetStore.Use use(Sql sql, Budget budget, int mostCounters) throws SQLException {
        long now = clock.millis();
        long start = now - budget.window().toMillis();
        List<BudgetStore.Counter> counters = new ArrayList<>();
        for (Row row : sql.list(
                Row.COLUMNS + LIVE + " ORDER BY used_at DESC LIMIT ?",
                Row::read,
                budget.name(),
                budget.perText(),
                now,
                start,
                mostCounters)) {
            Tally tally = row.tally.at(now, budget);
            Map<Budget.Measure, BigDecimal> used = new EnumMap<>(Budget.Measure.class);
            budget.limits().keySet().forEach(measure -> used.put(measure, tally.used(measure)));
            if (!tally.isEmpty()) {
                counters.add(
                        new BudgetStore.Counter(row.holder, used, Instant.ofEpochMilli(tally.firstReturn(budget))));
            }
        }
        return new BudgetStore.Use(
                budget, counters, sql.number("SELECT count(*)" + LIVE, budget.name(), budget.perText(), now, start));
    }

    /** Also when the clock has gone back. */
    public boolean needsTidying() {
        return Math.abs(clock.millis() - tidiedAt) >= TIDY_EVERY_MILLIS;
    }

    /** Drops the counters whose use has all returned, and mends those that a clock left in the future. */
    public void tidyIfDue(Sql sql) throws SQLException {
        if (needsTidying()) {
            long now = clock.millis();
            sql.update("DELETE FROM budget_counters WHERE expires_at <= ?", now);
            for (Row row : sql.list(Row.COLUMNS + " FROM budget_counters WHERE used_at > ?", Row::read, now)) {
                write(sql, new Row(row.budget, row.per, row.holder, row.tally.notAfter(now)));
            }
            tidiedAt = now;
        }
    }

    private void add(Sql sql, BudgetShare share, long calls, BigDecimal amount, long bytes) throws SQLException {
        long now = clock.millis();
        Budget budget = share.budget();
        Tally more = tally(sql, share, now).plus(now, budget, calls, amount, bytes);
        write(sql, new Row(budget.name(), budget.perText(), share.holder(), more));
    }

    private static Tally tally(Sql sql, BudgetShare share, long now) throws SQLException {
        Budget budget = share.budget();
        BudgetHolder holder = share.holder();
        return sql.first(
                        "SELECT tally FROM budget_counters" + OF_COUNTER,
                        row -> Tally.decode(row.getString(1)).at(now, budget),
                        budget.name(),
                        budget.perText(),
                        holder.agent(),
                        holder.group(),
                        holder.run(),
                        holder.tool())
                .orElse(Tally.EMPTY);
    }

    private static void write(Sql sql, Row row) throws SQLException {
        BudgetHolder holder = row.holder;
        sql.update(
                "INSERT INTO budget_counters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
                        + " ON CONFLICT (budget, per, agent, agent_group, run, tool) DO UPDATE"
                        + " SET used_at = excluded.used_at, expires_at = excluded.expires_at, tally = excluded.tally",
                row.budget,
                row.per,
                holder.agent(),
                holder.group(),
                holder.run(),
                holder.tool(),
                row.tally.lastUse(),
                row.tally.expires(),
                row.tally.encode());
    }

    private static Optional<Shortfall> tooManyRuns(Sql sql, BudgetShare share, long now) throws SQLException {
        Budget budget = share.budget();
        long window = budget.window().toMillis();
        Object[] others = {
            budget.name(),
            budget.perText(),
            now,
            now - window,
            share.holder().agent(),
            share.holder().run()
        };
        long runs = sql.number("SELECT count(DISTINCT run)" + OF_OTHER_RUNS, others);
        if (runs < budget.maxRuns()) {
            return Optional.empty();
        }
        List<Long> ends = new ArrayList<>(sql.list(
                "SELECT max(expires_at), max(used_at)" + OF_OTHER_RUNS + " GROUP BY run",
                row -> Math.min(row.getLong(1), row.getLong(2) + window),
                others));
        Collections.sort(ends);
        // A reader may find fewer the second time.
        return ends.size() < budget.maxRuns()
                ? Optional.empty()
                : Optional.of(new Shortfall.TooManyRuns(
                        share, ends.size(), Instant.ofEpochMilli(ends.get(ends.size() - budget.maxRuns()))));
    }
}
