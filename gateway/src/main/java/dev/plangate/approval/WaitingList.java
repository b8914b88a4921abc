package dev.plangate.approval;

import dev.plangate.io.Futures;
import dev.plangate.store.ApprovalStore;
import dev.plangate.store.StoredApproval;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the queue for the console. Arguments are decrypted for one reading and never cached. */
final class WaitingList {
    private static final int MOST_CONSIDERED = 10_000;
    private static final int MOST_LISTED = 1_000;
    private static final int MOST_ARGUMENT_BYTES = 16 << 20;

    private final ApprovalStore store;
    private final ArgumentSeal seal;
    private final Clock clock;
    private final Executor worker;

    WaitingList(ApprovalStore store, ArgumentSeal seal, Clock clock, Executor worker) {
        this.store = store;
        this.seal = seal;
        this.clock = clock;
        this.worker = worker;
    }

    CompletableFuture<List<WaitingCall>> list(Predicate<Prompt> visible) {
        return store.waiting(MOST_CONSIDERED).thenComposeAsync(waiting -> withArguments(waiting, visible), worker);
    }

    CompletableFuture<Optional<WaitingCall>> find(String id) {
        return store.find(id)
                .thenCompose(found -> found.filter(approval -> approval.isWaitingAt(clock.instant()))
                        .map(approval -> withArguments(approval, Prompt.of(approval)))
                        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())));
    }

    /** One read at a time, so that a long list does not fill the store's queue. */
    private CompletableFuture<List<WaitingCall>> withArguments(
            List<StoredApproval> waiting, Predicate<Prompt> visible) {
        List<WaitingCall> items = new ArrayList<>();
        CompletableFuture<Void> read = Futures.done();
        int room = MOST_ARGUMENT_BYTES;
        int listed = 0;
        for (StoredApproval approval : waiting) {
            Prompt prompt = Prompt.of(approval);
            if (!visible.test(prompt)) {
                continue;
            }
            if (approval.argumentBytes() <= room) {
                room -= approval.argumentBytes();
                read = read.thenCompose(previous -> withArguments(approval, prompt))
                        .thenAccept(item -> item.ifPresent(items::add));
            } else {
                read = read.thenRun(() -> items.add(item(approval, prompt, null)));
            }
            if (++listed == MOST_LISTED) {
                break;
            }
        }
        return read.thenApply(done -> List.copyOf(items));
    }

    private CompletableFuture<Optional<WaitingCall>> withArguments(StoredApproval approval, Prompt prompt) {
        return store.sealedArguments(approval.id())
                .thenApplyAsync(
                        stored -> stored.map(bytes -> item(
                                approval,
                                prompt,
                                seal.open(approval.id(), bytes).orElse(null))),
                        worker);
    }

    private static WaitingCall item(StoredApproval approval, Prompt prompt, @Nullable String arguments) {
        return new WaitingCall(
                approval.id(),
                prompt,
                approval.session(),
                approval.created(),
                approval.expires(),
                approval.argumentBytes(),
                arguments);
    }
}
