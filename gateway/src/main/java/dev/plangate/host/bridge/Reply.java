package dev.plangate.host.bridge;

import dev.plangate.io.Body;
import dev.plangate.io.BodyTooLargeException;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.protocol.EventStreamDecoder;
import dev.plangate.protocol.MalformedJsonException;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP response whose body is read by one thread, which an interrupt frees. A chunk is asked for only when the last
 * one is used, so a slow host slows the stream. Closing it before its end closes the connection.
 */
final class Reply implements AutoCloseable {
    /** After the answer, the end of the stream is worth a short wait, since it saves the connection. */
    private static final Duration LINGER = Duration.ofMillis(500);

    private record Chunk(
            List<ByteBuffer> bytes, boolean last, @Nullable Throwable failure) {}

    private final HttpResponse<?> response;
    private final Supplier<Body> bodies;
    private final @Nullable Duration silence;
    private final BlockingQueue<Chunk> chunks = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private boolean ended;
    private @Nullable String lastEventId;

    Reply(HttpResponse<Flow.Publisher<List<ByteBuffer>>> response, Supplier<Body> bodies, @Nullable Duration silence) {
        this.response = response;
        this.bodies = bodies;
        this.silence = silence;
        response.body().subscribe(new Receiver());
    }

    int status() {
        return response.statusCode();
    }

    boolean isSuccess() {
        return status() / 100 == 2;
    }

    boolean isStream() {
        String type = header("content-type");
        return type != null && type.toLowerCase(Locale.ROOT).startsWith(Mcp.EVENT_STREAM);
    }

    @Nullable
    String header(String name) {
        return response.headers().firstValue(name).orElse(null);
    }

    /**
     * Gives each packet, which is valid only during the call. What is no JSON-RPC is skipped.
     *
     * @param satisfied whether the rest of the body no longer matters
     */
    void read(Consumer<Packet> packets, BooleanSupplier satisfied) throws IOException, InterruptedException {
        try {
            if (isStream()) {
                EventStreamDecoder events = new EventStreamDecoder(bodies, event -> give(event, packets));
                try (events) {
                    drain(events::feed, satisfied);
                } finally {
                    lastEventId = events.lastEventId();
                }
            } else {
                try (Body whole = bodies.get()) {
                    drain(whole::append, satisfied);
                    give(whole, packets);
                }
            }
        } catch (BodyTooLargeException e) {
            throw new TooLarge("it is larger than --max-message (" + e.limit() + " bytes)");
        } catch (OverloadedException e) {
            throw new TooLarge("other messages fill the bridge's memory, which is four times --max-message");
        }
    }

    /** Like {@link #read}, for a caller to whom a break and an early end are the same. Returns whether it broke. */
    boolean readUntilBreak(Consumer<Packet> packets, BooleanSupplier satisfied) throws TooLarge, InterruptedException {
        try {
            read(packets, satisfied);
            return false;
        } catch (TooLarge e) {
            throw e;
        } catch (IOException e) {
            return true;
        }
    }

    /** Where the stream can be resumed, once reading it has ended or failed. */
    @Nullable
    String lastEventId() {
        return lastEventId;
    }

    /** For an exchange of the bridge's own: the response in the body, if there is one. */
    Message.@Nullable Response answer() throws IOException, InterruptedException {
        AtomicReference<Message.Response> answer = new AtomicReference<>();
        read(
                packet -> {
                    if (packet.single() instanceof Message.Response found) {
                        answer.set(found);
                    }
                },
                () -> answer.get() != null);
        return answer.get();
    }

    @Override
    public void close() {
        if (!ended) {
            Futures.then(subscription, Flow.Subscription::cancel, never -> {});
        }
    }

    private void drain(Consumer<ByteBuffer> sink, BooleanSupplier satisfied) throws IOException, InterruptedException {
        while (!ended) {
            Duration limit = satisfied.getAsBoolean() ? LINGER : silence;
            Chunk chunk = limit == null ? chunks.take() : chunks.poll(limit.toMillis(), TimeUnit.MILLISECONDS);
            if (chunk == null || chunk.failure() != null) {
                if (satisfied.getAsBoolean()) {
                    return;
                }
                throw new IOException("the reply broke off", chunk == null ? null : chunk.failure());
            }
            ended = chunk.last();
            chunk.bytes().forEach(sink);
            subscription.join().request(1);
        }
    }

    private static void give(Body body, Consumer<Packet> packets) {
        try (body) {
            Packet packet = parse(body);
            if (packet != null) {
                packets.accept(packet);
            }
        }
    }

    private static @Nullable Packet parse(Body body) {
        try {
            Packet packet = Packet.of(body);
            return packet.messages().stream().anyMatch(Message.Invalid.class::isInstance) ? null : packet;
        } catch (MalformedJsonException e) {
            return null;
        }
    }

    /** The message completes "the answer was dropped: ...". */
    static final class TooLarge extends IOException {
        TooLarge(String why) {
            super(why);
        }
    }

    private final class Receiver implements Flow.Subscriber<List<ByteBuffer>> {
        @Override
        public void onSubscribe(Flow.Subscription flow) {
            subscription.complete(flow);
            flow.request(1);
        }

        @Override
        public void onNext(List<ByteBuffer> bytes) {
            chunks.add(new Chunk(bytes, false, null));
        }

        @Override
        public void onError(Throwable failure) {
            chunks.add(new Chunk(List.of(), true, failure));
        }

        @Override
        public void onComplete() {
            chunks.add(new Chunk(List.of(), true, null));
        }
    }
}
