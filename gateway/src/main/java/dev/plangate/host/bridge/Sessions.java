package dev.plangate.host.bridge;

import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The host's session, in the revisions that have one. The host shakes hands once; when the gateway forgets the session,
 * this repeats the host's own words to get another.
 */
final class Sessions {
    private static final Duration GOODBYE = Duration.ofSeconds(1);
    private static final int MOST_KEPT_BYTES = 4 << 20;
    private static final byte[] INITIALIZED = new Message.Notification(Mcp.INITIALIZED, RawObject.EMPTY).toBytes();

    private final Endpoint endpoint;
    private final HostOutput host;
    private final Questions questions = new Questions();

    /** Held across a renewal, so that many calls cause one. Taken before this object's monitor, never after. */
    private final ReentrantLock renewing = new ReentrantLock();

    /** The requests whose effect lasts as long as a session: the log level and the subscriptions. */
    private final Map<String, byte[]> standing = new LinkedHashMap<>();

    private int standingBytes;
    private byte[] handshake = new byte[0];
    private @Nullable Session current;
    private @Nullable Thread listener;
    private boolean ended;

    Sessions(Endpoint endpoint, HostOutput host) {
        this.endpoint = endpoint;
        this.host = host;
    }

    synchronized @Nullable Session current() {
        return current;
    }

    Questions questions() {
        return questions;
    }

    void toHost(Packet packet) {
        questions.notice(packet);
        host.send(packet);
    }

    void begin(Packet initialize, Session session) {
        Session before;
        synchronized (this) {
            before = current;
            current = session;
            handshake = initialize.copy();
            standing.clear();
            standingBytes = 0;
        }
        delete(before);
    }

    /** Notes a request that succeeded. */
    synchronized void remember(Message.Request request) {
        String method = request.method();
        if (!method.equals(Mcp.SET_LEVEL) && !method.equals(Mcp.SUBSCRIBE) && !method.equals(Mcp.UNSUBSCRIBE)) {
            return;
        }
        String subject =
                method.equals(Mcp.SET_LEVEL) ? "" : "uri " + request.params().string("uri");
        byte[] replaced = standing.remove(subject);
        standingBytes -= replaced == null ? 0 : replaced.length;
        byte[] bytes = request.toBytes();
        if (!method.equals(Mcp.UNSUBSCRIBE) && standingBytes + bytes.length <= MOST_KEPT_BYTES) {
            standing.put(subject, bytes);
            standingBytes += bytes.length;
        }
    }

    /** Opens the current session's GET stream, in place of any other. */
    synchronized void listen() {
        if (listener != null && !listener.equals(Thread.currentThread())) {
            listener.interrupt();
        }
        if (current != null && !ended) {
            listener = Bridge.start("listen", new Listener(endpoint, this, current, host));
        }
    }

    /** Does nothing if another thread has renewed it already. */
    void renew(Session lost) throws Undelivered, InterruptedException {
        renewing.lockInterruptibly();
        try {
            if (lost.equals(current())) {
                questions.withdrawAll().forEach(host::send);
                install(lost, shakeHandsAgain(lost));
            }
        } catch (IOException e) {
            throw new Undelivered("the gateway lost the session, and the connection broke while making another", true);
        } finally {
            renewing.unlock();
        }
    }

    void announceChanges(Session session) {
        session.listChanges().forEach(method -> host.send(new Message.Notification(method, RawObject.EMPTY)));
    }

    void end() {
        Session last;
        synchronized (this) {
            last = current;
            current = null;
            ended = true;
            listen();
        }
        delete(last);
    }

    private Session shakeHandsAgain(Session lost) throws Undelivered, IOException, InterruptedException {
        byte[] initialize;
        List<byte[]> again;
        synchronized (this) {
            initialize = handshake;
            again = List.copyOf(standing.values());
        }
        Session fresh;
        try (Reply reply = endpoint.post(initialize, initialize.length, Map.of(), Endpoint.BRIEF)) {
            if (!reply.isSuccess()) {
                throw new Undelivered(Refusal.of(reply).explain(endpoint), reply.status() >= 500);
            }
            if (!(reply.answer() instanceof Message.Result result)) {
                throw new Undelivered("the gateway lost the session, and refused to make another", false);
            }
            fresh = Session.of(reply, result);
        }
        if (!fresh.revision().equals(lost.revision())) {
            delete(fresh);
            throw new Undelivered("the gateway now speaks another revision of MCP. Restart the host", false);
        }
        tell(fresh, INITIALIZED);
        for (byte[] request : again) {
            tell(fresh, request);
        }
        return fresh;
    }

    private void tell(Session session, byte[] message) throws Undelivered, IOException, InterruptedException {
        try (Reply reply = endpoint.post(message, message.length, session.headers(), Endpoint.BRIEF)) {
            if (reply.answer() instanceof Message.Failure) {
                host.log("the new session did not take up a subscription or the log level");
            }
        }
    }

    private void install(Session lost, Session fresh) {
        boolean wanted;
        synchronized (this) {
            wanted = lost.equals(current);
            if (wanted) {
                current = fresh;
                listen();
            }
        }
        if (wanted) {
            host.log("the gateway had lost the session, so a new one was made");
            announceChanges(fresh);
        } else {
            delete(fresh);
        }
    }

    private void delete(@Nullable Session session) {
        if (session == null || session.id() == null) {
            return;
        }
        try {
            endpoint.delete(session.headers(), GOODBYE);
        } catch (IOException e) {
            host.log("the session was not ended; the gateway will let it expire");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
