package dev.plangate.host.bridge;

import dev.plangate.io.Body;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.Threads;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries a host's stdio to the gateway and back.
 *
 * <pre>
 * stdin > HostInput > a Delivery for each line > POST > Reply > HostOutput > stdout
 *                     Sessions > Listener      > GET  > Reply > HostOutput
 * </pre>
 *
 * Lines travel side by side, except that none overtakes the handshake or a notification that came before it.
 */
public final class Bridge implements AutoCloseable {
    static final int MOST_REQUESTS = 256;

    private static final int MOST_OTHERS = 256;
    private static final int MESSAGES_IN_MEMORY = 4;
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(3);
    private static final Duration STOPPING = Duration.ofMillis(500);

    private interface Step {
        void run() throws InterruptedException;
    }

    private final Delivery.Route route;
    private final Supplier<Body> lines;
    private final Semaphore requests = new Semaphore(MOST_REQUESTS);
    private final Semaphore others = new Semaphore(MOST_OTHERS);
    private final Map<Delivery, Thread> running = new ConcurrentHashMap<>();

    /** Opens when the last line that must not be overtaken has arrived. Only the reading thread replaces it. */
    private CountDownLatch turn = new CountDownLatch(0);

    /** Only messages go to {@code out}; {@code log} takes what a person may want to read, a line at a time. */
    public Bridge(BridgeSettings settings, OutputStream out, Consumer<String> log) {
        int most = settings.maxBytes();
        BufferBudget budget = new BufferBudget((long) MESSAGES_IN_MEMORY * most, most, most);
        HostOutput host = new HostOutput(out, log);
        Endpoint endpoint = new Endpoint(settings, () -> new Body(most, budget.forResult()));
        this.lines = () -> new Body(most, budget.forRequestOf("host"));
        this.route = new Delivery.Route(
                endpoint, new Sessions(endpoint, host), new Mirror(endpoint), host, settings.patience());
    }

    /** Returns once the input has ended and the calls under way have had a moment to finish. */
    public void carry(InputStream in) throws InterruptedException {
        HostInput input = new HostInput(in, lines, route.host());
        try {
            for (Packet packet = input.next(); packet != null; packet = input.next()) {
                dispatch(packet);
            }
        } catch (IOException e) {
            route.host().log("standard input failed: " + e.getMessage());
        }
        await(delivery -> !delivery.is(Mcp.LISTEN), LAST_ANSWERS);
    }

    /** Answers what is still under way with an error, and ends the session. Any thread may call it, and again. */
    @Override
    public void close() {
        running.values().forEach(Thread::interrupt);
        try {
            await(delivery -> true, STOPPING);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        route.sessions().end();
    }

    static Thread start(String name, Runnable work) {
        Thread thread = thread(name, work);
        thread.start();
        return thread;
    }

    private void dispatch(Packet packet) throws InterruptedException {
        Delivery delivery = new Delivery(route, packet);
        Message single = packet.single();
        if (single instanceof Message.Response answer) {
            // It does not wait its turn, because the handshake itself may be waiting for it.
            boolean wanted = route.sessions().questions().settle(answer);
            launch(delivery, packet, wanted ? delivery::run : () -> {}, null);
        } else if (single instanceof Message.Notification notice && delivery.is(Mcp.CANCELLED)) {
            launch(delivery, packet, cancellation(delivery, notice.params().raw("requestId")), null);
        } else {
            CountDownLatch before = turn;
            CountDownLatch arrived = delivery.asks() && !delivery.is(Mcp.INITIALIZE) ? null : new CountDownLatch(1);
            Step inTurn = () -> {
                before.await();
                delivery.run();
            };
            turn = arrived == null ? before : arrived;
            launch(delivery, packet, inTurn, arrived);
        }
    }

    /** Without a session, closing the call's stream is the cancellation. With one, it only frees the connection. */
    private Step cancellation(Delivery notification, @Nullable RawJson id) {
        for (Map.Entry<Delivery, Thread> entry : running.entrySet()) {
            Delivery call = entry.getKey();
            if (id == null || !call.awaits(id)) {
                continue;
            }
            if (!call.cancel(id)) {
                return entry.getValue()::interrupt;
            }
            return () -> {
                call.giveHeadStart();
                notification.run();
                if (call.isAbandoned()) {
                    entry.getValue().interrupt();
                }
            };
        }
        return route.sessions().current() == null ? () -> {} : notification::run;
    }

    /** Too many requests are refused; waiting for room would hold up the answers and cancellations that make it. */
    private void launch(Delivery delivery, Packet packet, Step step, @Nullable CountDownLatch arrived)
            throws InterruptedException {
        Runnable release = () -> {
            packet.body().close();
            if (arrived != null) {
                arrived.countDown();
            }
        };
        Semaphore room = delivery.asks() ? requests : others;
        if (!delivery.asks()) {
            room.acquire();
        } else if (!room.tryAcquire()) {
            delivery.fail(MOST_REQUESTS + " requests are under way, which is the bridge's limit");
            release.run();
            return;
        }
        Thread thread = thread("delivery", () -> {
            try {
                step.run();
            } catch (InterruptedException e) {
                delivery.fail("the bridge was stopped");
            } catch (RuntimeException | OutOfMemoryError e) {
                delivery.fail("the bridge failed with " + e.getClass().getSimpleName());
            } finally {
                release.run();
                room.release();
                running.remove(delivery);
            }
        });
        running.put(delivery, thread);
        thread.start();
    }

    private void await(Predicate<Delivery> which, Duration longest) throws InterruptedException {
        long deadline = System.nanoTime() + longest.toNanos();
        for (Map.Entry<Delivery, Thread> entry : running.entrySet()) {
            if (which.test(entry.getKey())) {
                TimeUnit.NANOSECONDS.timedJoin(entry.getValue(), deadline - System.nanoTime());
            }
        }
    }

    private static Thread thread(String name, Runnable work) {
        return Threads.daemon("connect-" + name, work);
    }
}
