package dev.plangate.replica;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.Futures;
import dev.plangate.key.KeyRing;
import dev.plangate.key.Seal;
import dev.plangate.store.Replicas;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Messages between replicas, of any size. Each is encrypted, bound to its sender and its addressee, and numbered, so
 * whoever can read or write the database can neither read one, nor forge it, nor have it taken twice. Those that fit in
 * one part keep their order; a larger one arrives when its last part does. Safe for any thread.
 */
public final class Peers {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final int PART_BYTES = Replicas.LARGEST_MESSAGE - 1024;
    private static final int SENDERS_REMEMBERED = 10_000;
    private static final String EVERYONE = "*";

    /** Runs on one of the store's threads, and must be brief. */
    public interface Handler {
        void take(String sender, Packet.Reader message);
    }

    private final Replicas replicas;
    private final Seal seal;
    private final Assembly assembly;
    private final Map<String, Handler> handlers = new ConcurrentHashMap<>();
    private final AtomicLong lastMessage = new AtomicLong();
    private final Cache<String, Long> lastHeard = remembering();
    private final Cache<String, Boolean> unreadable = remembering();
    private long lastPart;

    Peers(Replicas replicas, KeyRing keys, BufferBudget budget) {
        this.replicas = replicas;
        this.seal = new Seal(keys, "replica-messages");
        this.assembly = new Assembly(budget);
        replicas.onMessage(this::take);
        replicas.onGone(assembly::forget);
    }

    String self() {
        return replicas.self();
    }

    /** Succeeds when all of it has left. */
    public CompletableFuture<Void> send(String replica, Topic topic, Packet message) {
        return sendFrom(0, replica, topic, lastMessage.incrementAndGet(), message.toBytes());
    }

    public CompletableFuture<Void> broadcast(Topic topic, Packet message) {
        return send(EVERYONE, topic, message);
    }

    /** For a message whose loss its receiver notices by itself. The store reports its own faults loudly. */
    void post(String replica, Topic topic, Packet message) {
        Futures.then(send(replica, topic, message), sent -> {}, failure -> LOG.debug("{} was lost", topic, failure));
    }

    void postToAll(Topic topic, Packet message) {
        post(EVERYONE, topic, message);
    }

    /** A topic has one handler. */
    public void on(Topic topic, Handler handler) {
        handlers.put(topic.name(), handler);
    }

    /** One part at a time, so that a large message does not fill the store's queue. */
    private CompletableFuture<Void> sendFrom(int start, String to, Topic topic, long id, byte[] whole) {
        int length = Math.min(PART_BYTES, whole.length - start);
        CompletableFuture<Void> sent = sendPart(
                to,
                new Packet()
                        .text(topic.name())
                        .number(id)
                        .number(whole.length)
                        .number(start)
                        .bytes(whole, start, length));
        return start + length == whole.length
                ? sent
                : sent.thenComposeAsync(left -> sendFrom(start + length, to, topic, id, whole));
    }

    /** Under the lock, so that parts leave in the order of their numbers. */
    private synchronized CompletableFuture<Void> sendPart(String to, Packet part) {
        byte[] sealed = seal.seal(
                self(),
                new Packet().text(to).number(++lastPart).bytes(part.toBytes()).toBytes());
        return to.equals(EVERYONE) ? replicas.broadcast(sealed) : replicas.send(to, sealed);
    }

    private void take(String sender, byte[] sealed) {
        Packet.Reader part = open(sender, sealed);
        if (part == null) {
            return;
        }
        String topic = part.text();
        byte[] whole = assembly.add(sender, part.number(), part.number(), part.number(), part.bytes());
        Handler handler = handlers.get(topic);
        try {
            if (whole != null && handler != null) {
                handler.take(sender, new Packet.Reader(whole));
            }
        } catch (RuntimeException e) {
            LOG.error("A message from replica {} could not be handled", sender, e);
        }
    }

    private Packet.@Nullable Reader open(String sender, byte[] sealed) {
        Optional<byte[]> plain = seal.open(sender, sealed);
        if (plain.isEmpty()) {
            if (unreadable.asMap().putIfAbsent(sender, true) == null) {
                LOG.error("Messages from replica {} cannot be read. All replicas need the same signing_key.", sender);
            }
            return null;
        }
        Packet.Reader envelope = new Packet.Reader(plain.get());
        String to = envelope.text();
        long number = envelope.number();
        if (!(to.equals(EVERYONE) || to.equals(self())) || number <= lastHeard.get(sender, first -> 0L)) {
            return null;
        }
        lastHeard.put(sender, number);
        return new Packet.Reader(envelope.bytes());
    }

    private static <V> Cache<String, V> remembering() {
        return Caffeine.newBuilder()
                .maximumSize(SENDERS_REMEMBERED)
                .executor(Runnable::run)
                .build();
    }
}
