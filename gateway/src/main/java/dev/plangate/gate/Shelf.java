package dev.plangate.gate;

import dev.plangate.io.EventLoops;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What is kept for each agent between its requests, for a time. Each agent has its own room, and the oldest goes first
 * when that is full. Safe for any thread.
 */
final class Shelf<V> {
    private record Kept<V>(V value, long weight, Future<?> expiry) {}

    private final long roomForEachAgent;
    private final Consumer<V> whenDropped;
    private final Map<String, Room> rooms = new ConcurrentHashMap<>();

    Shelf(long roomForEachAgent, Consumer<V> whenDropped) {
        this.roomForEachAgent = roomForEachAgent;
        this.whenDropped = whenDropped;
    }

    void put(String agent, String key, V value, long weight, Duration life, EventLoop timer) {
        Room room = roomOf(agent);
        Future<?> expiry = EventLoops.after(
                timer, life, () -> room.take(key, value::equals).ifPresent(whenDropped));
        room.put(key, new Kept<>(value, weight, expiry)).forEach(whenDropped);
    }

    /** Removes it, if it passes the test. Of several who try at once, one gets it. */
    Optional<V> take(String agent, String key, Predicate<V> test) {
        return roomOf(agent).take(key, test);
    }

    Optional<V> get(String agent, String key) {
        return roomOf(agent).get(key);
    }

    List<V> all(String agent) {
        return roomOf(agent).all();
    }

    private Room roomOf(String agent) {
        return rooms.computeIfAbsent(agent, name -> new Room());
    }

    private final class Room {
        private final Map<String, Kept<V>> oldestFirst = new LinkedHashMap<>();
        private long used;

        /** Gives what had to go. */
        synchronized List<V> put(String key, Kept<V> kept) {
            List<V> dropped = new ArrayList<>();
            take(key, any -> true).ifPresent(dropped::add);
            while (!oldestFirst.isEmpty() && used + kept.weight > roomForEachAgent) {
                take(oldestFirst.keySet().iterator().next(), any -> true).ifPresent(dropped::add);
            }
            oldestFirst.put(key, kept);
            used += kept.weight;
            return dropped;
        }

        synchronized Optional<V> take(String key, Predicate<V> test) {
            Kept<V> kept = oldestFirst.get(key);
            if (kept == null || !test.test(kept.value)) {
                return Optional.empty();
            }
            oldestFirst.remove(key);
            used -= kept.weight;
            kept.expiry.cancel(false);
            return Optional.of(kept.value);
        }

        synchronized Optional<V> get(String key) {
            return Optional.ofNullable(oldestFirst.get(key)).map(Kept::value);
        }

        synchronized List<V> all() {
            return oldestFirst.values().stream().map(Kept::value).toList();
        }
    }
}
