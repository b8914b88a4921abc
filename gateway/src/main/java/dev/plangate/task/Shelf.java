package dev.plangate.task;

import dev.plangate.audit.ModelRecords;
import dev.plangate.document.WireNames;
import dev.plangate.io.Workers;
import dev.plangate.key.KeyRing;
import dev.plangate.key.Seal;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.SharedStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tasks in the store, sealed, where every replica finds them. An ended task never changes. Nothing here blocks. */
final class Shelf {
    static final SharedStore.Space TASKS = new SharedStore.Space("tasks", 20_000);
    static final Duration KEPT = Duration.ofDays(7);
    private static final int MOST_LISTED = 500;

    private static final String PREFIX = "task-";
    private static final long LAST_MILLISECOND = (1L << 44) - 1;

    private final SharedStore store;
    private final Seal seal;
    private final ModelRecords records;
    private final Clock clock;

    Shelf(SharedStore store, KeyRing keys, Clock clock) {
        this.store = store;
        this.seal = Seal.forStore(keys, "tasks");
        this.records = new ModelRecords(clock);
        this.clock = clock;
    }

    /** Time counts down in an id, because the store lists keys upwards and people want the newest first. */
    static String newId(Instant now) {
        return PREFIX
                + HexFormat.of()
                        .toHexDigits(LAST_MILLISECOND - now.toEpochMilli())
                        .substring(5)
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    }

    CompletableFuture<?> add(Task task) {
        return store.put(TASKS, SharedStore.ABSENT, put(task, record("started", task, task.person())));
    }

    CompletableFuture<Optional<Task>> find(String id) {
        return id.matches(PREFIX + "[0-9a-f]{19}")
                ? store.get(TASKS, id).thenApply(entry -> entry.flatMap(this::open))
                : CompletableFuture.completedFuture(Optional.empty());
    }

    /** They are opened on {@code workers}. */
    CompletableFuture<List<Task>> newest(Workers workers) {
        return store.list(TASKS, PREFIX, MOST_LISTED)
                .thenCompose(entries -> workers.run(() ->
                        entries.stream().flatMap(entry -> open(entry).stream()).toList()));
    }

    /**
     * Gives the task as it then stands. Its gateway writes one change at a time and any other writer ends it, so a
     * race is lost only for as long as the task makes progress.
     *
     * @param person who ends it, if the change does and a person asked for that
     */
    CompletableFuture<Task> change(String id, @Nullable String person, UnaryOperator<Task> change) {
        return store.get(TASKS, id).thenCompose(entry -> {
            Task before = entry.flatMap(this::open).orElseThrow(Shelf::unknown);
            if (before.status().hasEnded()) {
                return CompletableFuture.completedFuture(before);
            }
            Task after = change.apply(before);
            AuditEntry record = after.status().hasEnded() ? record("ended", after, person) : null;
            return store.put(TASKS, entry.orElseThrow().version(), put(after, record))
                    .thenCompose(stored ->
                            stored.isPresent() ? CompletableFuture.completedFuture(after) : change(id, person, change));
        });
    }

    /** The listener gets no id when any task may have changed. */
    void onChange(Consumer<Optional<String>> listener) {
        store.onChange(TASKS, listener);
    }

    static TaskException unknown() {
        return new TaskException(
                TaskException.Kind.NOT_FOUND,
                "There is no task with this id that you can see. A task is kept for " + KEPT.toDays() + " days.");
    }

    private AuditEntry record(String event, Task task, @Nullable String person) {
        return records.task(event, task.id(), task.run(), person, task.plan(), WireNames.of(task.status()));
    }

    private SharedStore.Put put(Task task, @Nullable AuditEntry record) {
        return new SharedStore.Put(
                task.id(),
                seal.seal(task.id(), task.toStored()),
                clock.instant().plus(KEPT),
                record);
    }

    private Optional<Task> open(SharedStore.Entry entry) {
        return seal.open(entry.key(), entry.value()).map(Task::fromStored);
    }
}
