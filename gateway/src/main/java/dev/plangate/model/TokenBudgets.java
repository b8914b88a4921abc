package dev.plangate.model;

import dev.plangate.config.ModelSettings;
import dev.plangate.decision.Agent;
import dev.plangate.document.Durations;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.RunRef;
import dev.plangate.store.SharedStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Counts tokens in the store, so that replicas and restarts see one sum. A call sets aside the most that it may cost
 * before it is sent, and is then charged what it did cost; a gateway that dies in between leaves the larger charge.
 * Nothing here blocks.
 */
public final class TokenBudgets {
    private static final SharedStore.Space ACCOUNTS = new SharedStore.Space("token accounts", 200_000);

    /** A window slides in this many steps, and a charge leaves it up to one step late. */
    private static final int SLICES = 60;

    /** Longer than any task, so a task's tokens never come back. */
    private static final Duration LIFE_OF_A_TASK = Duration.ofDays(30);

    /** Each round of a race has a winner, so this many calls can charge one account at the same moment. */
    private static final int MOST_TRIES = 500;

    private record Account(String key, long limit, Duration window, String description) {
        /** When the slice of this moment begins. */
        long sliceOf(Instant moment) {
            return moment.toEpochMilli() - moment.toEpochMilli() % step();
        }

        long step() {
            return window.toMillis() / SLICES;
        }
    }

    /** Tokens that are set aside in each of a payer's accounts. */
    final class Reservation {
        private final List<Account> accounts;
        private final long tokens;
        private final Instant made;

        private Reservation(List<Account> accounts, long tokens, Instant made) {
            this.accounts = accounts;
            this.tokens = tokens;
            this.made = made;
        }

        /** What was really used counts, even above the limit. */
        CompletableFuture<Void> settle(long used, AuditEntry record) {
            return Futures.whenAll(IntStream.range(0, accounts.size())
                    .mapToObj(i -> add(accounts.get(i), made, used - tokens, false, i == 0 ? record : null, 1)));
        }
    }

    private final SharedStore store;
    private final Clock clock;

    TokenBudgets(SharedStore store, Clock clock) {
        this.store = store;
        this.clock = clock;
    }

    /** What a task has been charged, with what is set aside just now. */
    public CompletableFuture<Long> usedBy(String taskRun) {
        return store.get(ACCOUNTS, taskKey(taskRun))
                .thenApply(entry -> sum(entry.map(TokenBudgets::slices).orElseGet(TreeMap::new)));
    }

    /** Fails with a {@link ModelException}, and takes nothing, unless every account has room. */
    CompletableFuture<Reservation> reserve(Payer payer, long tokens, AuditEntry record) {
        Reservation reservation = new Reservation(accountsOf(payer), tokens, clock.instant());
        return take(reservation, 0, record).thenApply(taken -> reservation);
    }

    /** The record goes with the last account, so it is written only when all of them had room. */
    private CompletableFuture<Void> take(Reservation wanted, int index, AuditEntry record) {
        Account account = wanted.accounts.get(index);
        if (index == wanted.accounts.size() - 1) {
            return add(account, wanted.made, wanted.tokens, true, record, 1);
        }
        return add(account, wanted.made, wanted.tokens, true, null, 1)
                .thenCompose(taken -> take(wanted, index + 1, record)
                        .exceptionallyCompose(failure -> add(account, wanted.made, -wanted.tokens, false, null, 1)
                                .thenCompose(returned -> CompletableFuture.failedFuture(failure))));
    }

    private CompletableFuture<Void> add(
            Account account, Instant when, long tokens, boolean withinLimit, @Nullable AuditEntry record, int attempt) {
        return store.get(ACCOUNTS, account.key).thenCompose(entry -> {
            Instant now = clock.instant();
            NavigableMap<Long, Long> slices = entry.map(TokenBudgets::slices).orElseGet(TreeMap::new);
            slices.headMap(account.sliceOf(now.minus(account.window))).clear();
            long used = sum(slices);
            if (withinLimit && used + tokens > account.limit) {
                throw new ModelException(
                        ModelException.Kind.BUDGET_EXCEEDED,
                        account.description + " has " + Math.max(0, account.limit - used) + " of its " + account.limit
                                + " tokens left, and this request may take " + tokens);
            }
            slices.compute(
                    account.sliceOf(when), (slice, before) -> Math.max(0, (before == null ? 0 : before) + tokens));
            ObjectNode value = Json.object();
            slices.forEach((slice, count) -> value.put(slice.toString(), count));
            Instant expires = now.plus(account.window).plusMillis(account.step());
            return store.put(
                            ACCOUNTS,
                            entry.map(SharedStore.Entry::version).orElse(SharedStore.ABSENT),
                            new SharedStore.Put(account.key, Json.bytes(value), expires, record))
                    .thenCompose(stored -> {
                        if (stored.isEmpty() && attempt == MOST_TRIES) {
                            throw new OverloadedException("too many model calls charge " + account.description);
                        }
                        return stored.isPresent()
                                ? Futures.done()
                                : add(account, when, tokens, withinLimit, record, attempt + 1);
                    });
        });
    }

    private static List<Account> accountsOf(Payer payer) {
        List<Account> accounts = new ArrayList<>();
        String run = payer.run();
        if (run != null && RunRef.isTasks(run)) {
            accounts.add(new Account(
                    taskKey(run),
                    payer.settings().tasks().tokens(),
                    LIFE_OF_A_TASK,
                    "the task's budget (models.tasks.tokens)"));
        }
        Agent agent = payer.agent();
        for (ModelSettings.Budget budget : payer.settings().budgetsOf(agent)) {
            accounts.add(new Account(
                    budget.per().toMillis() + (agent == null ? "/gateway" : "/agent/" + Sha256.hex(agent.name())),
                    budget.tokens(),
                    budget.per(),
                    "the budget of " + payer.describe() + " for " + Durations.format(budget.per())
                            + " (models.budgets)"));
        }
        return accounts;
    }

    private static String taskKey(String run) {
        return "task/" + run;
    }

    private static NavigableMap<Long, Long> slices(SharedStore.Entry entry) {
        NavigableMap<Long, Long> slices = new TreeMap<>();
        Json.parse(entry.value())
                .properties()
                .forEach(slice -> slices.put(
                        Long.parseLong(slice.getKey()), slice.getValue().longValue()));
        return slices;
    }

    private static long sum(Map<Long, Long> slices) {
        return slices.values().stream().mapToLong(Long::longValue).sum();
    }

    /** No tokenizer is shared by all providers. Prose has about four bytes to a token, and JSON about three. */
    static long estimate(long bytes) {
        return (bytes + 2) / 3;
    }
}
