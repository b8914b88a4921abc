package dev.plangate.upstream;

import dev.plangate.io.Futures;
import dev.plangate.protocol.Message;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The watches that one session serves. The server has one subscription for each URI, however many hosts watch it. */
final class ResourceWatches {
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();

    void add(Watch watch) {
        watches.add(watch);
    }

    /** Tells whether that was the last watch of its URI. */
    boolean remove(Watch watch) {
        return watches.remove(watch)
                && watches.stream().noneMatch(other -> other.uri().equals(watch.uri()));
    }

    boolean isEmpty() {
        return watches.isEmpty();
    }

    /** An update may name a part of the resource that is watched. */
    CompletableFuture<?> tell(Message.Notification update) {
        String uri = Objects.requireNonNullElse(update.params().string("uri"), "");
        return Futures.whenAll(
                watches.stream().filter(watch -> watch.covers(uri)).map(watch -> watch.tell(update, false)));
    }

    void endAll() {
        List<Watch> ended = List.copyOf(watches);
        watches.clear();
        ended.forEach(Watch::onInterrupted);
    }
}
