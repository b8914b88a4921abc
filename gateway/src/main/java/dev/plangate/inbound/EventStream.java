package dev.plangate.inbound;

import dev.plangate.http.Exchange;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import io.netty.channel.EventLoop;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Server-sent events for one host. A stream with a name outlives its connection: its events have ids, and the last of
 * them are kept, so that a host can resume it. Its state belongs to its home loop, which keeps events in order whichever
 * connection carries them.
 */
final class EventStream {
    private static final Logger LOG = LoggerFactory.getLogger(EventStream.class);
    private static final byte[] END = ascii("\n\n");
    private static final byte[] PLAIN = ascii("event: message\ndata: ");
    private static final byte[] COMMENT = ascii(": keep-alive\n\n");
    private static final int MOST_KEPT = 128;
    private static final int KEPT_NOTIFICATION_BYTES = 256 * 1024;

    /** What happens to a message when the host is behind, or is not there. */
    enum Urgency {
        /** A later one makes up for it, so a host that is behind misses it. */
        DROPPABLE,
        /** Its sender waits until the host has caught up. */
        PATIENT,
        /** A request or a response: it is sent in any case, and waits for a host that has yet to connect. */
        ESSENTIAL
    }

    private static final class Event {
        private final long number;
        private final byte[] message;
        private final boolean essential;
        private boolean awaitsHost;

        Event(long number, byte[] message, boolean essential, boolean awaitsHost) {
            this.essential = essential;
            this.number = number;
            this.message = message;
            this.awaitsHost = awaitsHost;
        }
    }

    private final EventLoop home;
    private final @Nullable String name;
    private final BufferBudget.@Nullable Lease lease;
    private final ArrayDeque<Event> kept = new ArrayDeque<>(0);
    private volatile @Nullable Exchange connection;
    private volatile long lastKept;
    private volatile boolean ended;
    private long keptBytes;
    private long lastNumber;
    private boolean discarded;

    /** A stream that cannot be resumed. */
    EventStream(EventLoop home) {
        this.home = home;
        this.name = null;
        this.lease = null;
    }

    EventStream(EventLoop home, String name, BufferBudget.Lease lease) {
        this.home = home;
        this.name = name;
        this.lease = lease;
    }

    boolean isConnected() {
        Exchange current = connection;
        return current != null && current.isOpen();
    }

    /** Whether it has ended, and has nothing more for a host whose last event had this number. */
    boolean isOverAfter(long number) {
        return ended && lastKept <= number;
    }

    /**
     * Carries the stream on this connection from now on, in place of any other. Call it on the connection's loop.
     *
     * @param after the number of the last event that the host has, or -1 for a host that is not resuming
     * @param prime whether to give the host an id to resume from at once, which only some revisions allow
     */
    void connect(Exchange exchange, long after, boolean prime) {
        exchange.beginStream(Mcp.EVENT_STREAM);
        // Hosts and proxies give up on a silent response.
        exchange.everyTick(() -> exchange.write(COMMENT));
        EventLoops.runOn(home, () -> {
            Futures.logFailure(hangUp(), "Ending a replaced stream");
            connection = exchange;
            long place = after >= 0 ? after : lastNumber;
            byte[] opening = prime ? ascii("id: " + name + "-" + place + "\nretry: 1000\ndata: \n\n") : COMMENT;
            EventLoops.runOn(exchange.loop(), () -> exchange.write(opening));
            for (Event event : kept) {
                // A number from before a restart may be higher than that of an event which was never sent.
                if (event.awaitsHost || (after >= 0 && event.number > after)) {
                    event.awaitsHost = false;
                    EventLoops.runOn(exchange.loop(), () -> exchange.write(before(event.number), event.message, END));
                }
            }
            if (ended) {
                Futures.logFailure(hangUp(), "Ending a resumed stream");
            }
        });
    }

    /** From any thread. Completes, and never fails, when the next may be sent. */
    CompletableFuture<?> send(Message message, Urgency urgency) {
        byte[] bytes = message.toBytes();
        CompletableFuture<Void> ready = new CompletableFuture<>();
        EventLoops.runOn(home, () -> {
            Exchange exchange = connection;
            long number = ++lastNumber;
            boolean essential = urgency == Urgency.ESSENTIAL;
            keep(new Event(number, bytes, essential, essential && !isConnected()));
            if (exchange == null) {
                ready.complete(null);
                return;
            }
            EventLoops.runOn(exchange.loop(), () -> {
                if (urgency != Urgency.DROPPABLE || exchange.isWritable()) {
                    exchange.write(before(number), bytes, END);
                }
                Futures.always(
                        urgency == Urgency.PATIENT ? exchange.caughtUp() : Futures.done(), () -> ready.complete(null));
            });
        });
        return ready;
    }

    /** From any thread. Tells whether all of it was written. */
    CompletableFuture<Boolean> end() {
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        EventLoops.runOn(home, () -> {
            ended = true;
            Futures.then(hangUp(), written::complete, failure -> written.complete(false));
        });
        return written;
    }

    /** It will not be resumed. From any thread. */
    void discard() {
        EventLoops.runOn(home, () -> {
            kept.clear();
            discarded = true;
            if (lease != null) {
                lease.close();
            }
        });
    }

    private CompletableFuture<Boolean> hangUp() {
        Exchange exchange = connection;
        connection = null;
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        if (exchange == null) {
            written.complete(false);
        } else {
            EventLoops.runOn(
                    exchange.loop(),
                    () -> Futures.then(exchange.endStream(), written::complete, failure -> written.complete(false)));
        }
        return written;
    }

    /** Where memory is short, an event is simply not kept. */
    private void keep(Event event) {
        if (lease == null || discarded) {
            return;
        }
        long room = event.essential ? Long.MAX_VALUE : KEPT_NOTIFICATION_BYTES - event.message.length;
        // Notifications make room first, so that chatter never costs a host a question or an answer.
        for (Iterator<Event> oldest = kept.iterator();
                oldest.hasNext() && (kept.size() >= MOST_KEPT || keptBytes > room); ) {
            Event candidate = oldest.next();
            if (!candidate.essential) {
                oldest.remove();
                keptBytes -= candidate.message.length;
            }
        }
        if (kept.size() >= MOST_KEPT) {
            keptBytes -= kept.remove().message.length;
        }
        try {
            if (keptBytes <= room) {
                lease.growTo(keptBytes + event.message.length);
                kept.add(event);
                lastKept = event.number;
                keptBytes += event.message.length;
            }
        } catch (OverloadedException e) {
            LOG.debug("An event cannot be kept for resumption: {}", e.getMessage());
        }
    }

    private byte[] before(long number) {
        return name == null ? PLAIN : ascii("event: message\nid: " + name + "-" + number + "\ndata: ");
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
