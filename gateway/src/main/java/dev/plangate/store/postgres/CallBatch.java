package dev.plangate.store.postgres;

import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.grant.Budget;
import dev.plangate.grant.BudgetHolder;
import dev.plangate.grant.BudgetShare;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.LedgerStore;
import dev.plangate.store.PlanRef;
import dev.plangate.store.StoredRun;
import dev.plangate.store.sql.Chain;
import dev.plangate.store.sql.Locks;
import dev.plangate.store.sql.SqlStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes on calls' paths, as the arguments of one statement: {@code write_calls}, in {@code 1-calls.sql}. */
final class CallBatch {
    private record Step(PlanRef plan, String id) {}

    /** One write's part of the batch. */
    final class Entry {
        private final String number;
        private byte @Nullable [] body;

        private Entry(int number) {
            this.number = Integer.toString(number);
        }

        /** The record is written unless what the caller adds to the result refuses it. */
        ObjectNode record(AuditEntry entry) {
            body = entry.body();
            return writes.addObject().put("n", number).put("body", blob(entry.body()));
        }

        /** The step's place in the batch. */
        int step(PlanRef plan, String id) {
            return places.computeIfAbsent(new Step(plan, id), step -> {
                steps.addArray()
                        .add(Texts.escape(plan.issuer()))
                        .add(Texts.escape(plan.id()))
                        .add(Texts.escape(id));
                return steps.size();
            });
        }

        void append(LedgerStore.Append append) {
            ObjectNode json = appends.addObject()
                    .put("n", number)
                    .put("run", StoredRun.idOf(append.run()))
                    .put("agent", Texts.escape(append.run().agent()))
                    .put("label", Texts.escape(append.run().storedLabel()))
                    .put("keep", append.keepUntil().toEpochMilli())
                    .put("first_page", blobs.size() + 1);
            blobs.addAll(append.pages());
            json.put("last_page", blobs.size());
        }

        Outbox outbox() {
            return outbox;
        }

        /** Counts the batch as one that a call waits for before it is forwarded. */
        void admits() {
            admitting = true;
        }
    }

    private final ArrayNode writes = Json.array();
    private final ArrayNode steps = Json.array();
    private final ArrayNode appends = Json.array();
    private final Map<Step, Integer> places = new HashMap<>();
    private final List<byte[]> blobs = new ArrayList<>();
    private final Outbox outbox = new Outbox();
    private boolean admitting;

    private CallBatch() {}

    /** Commits the writes, and hands each its answer. */
    static void commit(
            PostgresSql sql,
            List<CallWrite<?>> calls,
            Locks locks,
            long now,
            Seat seat,
            SqlStore.Parts parts,
            RoundTrips trips)
            throws SQLException {
        Chain chain = parts.chain();
        CallBatch batch = new CallBatch();
        byte[] checkpoint = chain.checkpointBefore(calls.size());
        if (checkpoint != null) {
            batch.writes.addObject().put("body", batch.blob(checkpoint));
        }
        List<Entry> entries = new ArrayList<>(calls.size());
        for (CallWrite<?> call : calls) {
            Entry entry = batch.new Entry(entries.size());
            entries.add(entry);
            call.addTo(entry);
        }
        long[] ended = parts.openCalls().takeEnded().stream()
                .mapToLong(Long::longValue)
                .toArray();
        LongAdder counter = batch.admitting ? trips.admissions() : trips.outcomes();
        sql.countIn(counter);
        JsonNode answers = Json.parse(seat.end(sql, (same, writer, turn) -> {
            Outbox.Payloads payloads = batch.outbox.take(writer);
            return same.rawText(
                    "SELECT write_calls(?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?::jsonb, ?::jsonb, ?, ?, ?, ?)",
                    writer,
                    turn,
                    chain.head().chain(),
                    chain.head().seq(),
                    chain.head().hash(),
                    Seat.keys(locks),
                    now,
                    Json.text(batch.writes),
                    Json.text(batch.steps),
                    Json.text(batch.appends),
                    batch.blobs.toArray(byte[][]::new),
                    ended,
                    payloads.recipients(),
                    payloads.pieces());
        }));
        if (checkpoint != null) {
            chain.follow(checkpoint, true);
        }
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            JsonNode answer = answers.path(entry.number);
            if (entry.body != null && (answer.isMissingNode() || answer.has("head"))) {
                chain.follow(entry.body, false);
            }
            calls.get(i).answered(answer);
        }
    }

    /** As the type {@code budget_share}. */
    static ArrayNode toJson(List<BudgetShare> shares) {
        ArrayNode all = Json.array();
        for (BudgetShare share : shares) {
            Budget budget = share.budget();
            BudgetHolder holder = share.holder();
            ObjectNode json = all.addObject()
                    .put("budget", Texts.escape(budget.name()))
                    .put("per", budget.perText())
                    .put("agent", Texts.escape(holder.agent()))
                    .put("agent_group", Texts.escape(holder.group()))
                    .put("run", Texts.escape(holder.run()))
                    .put("tool", Texts.escape(holder.tool()))
                    .put("span", budget.window().toMillis())
                    .put("amount", share.amount().toPlainString());
            budget.limits()
                    .forEach((measure, limit) -> json.put("most_" + WireNames.of(measure), limit.toPlainString()));
            if (budget.per().contains(Budget.Per.RUN)) {
                json.put("most_runs", budget.maxRuns());
            }
        }
        return all;
    }

    private int blob(byte[] bytes) {
        blobs.add(bytes);
        return blobs.size();
    }
}
