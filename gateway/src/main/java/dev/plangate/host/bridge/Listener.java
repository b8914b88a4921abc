package dev.plangate.host.bridge;

import dev.plangate.protocol.Mcp;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps one session's GET stream open, and so is the first to learn of a restart while the host is idle. */
final class Listener implements Runnable {
    private final Endpoint endpoint;
    private final Sessions sessions;
    private final Session session;
    private final HostOutput host;

    /** Whether there was a time in which a notification could have been missed. */
    private boolean gap;

    /** Where the stream broke. A question that was written to the dead connection is sent again from there. */
    private @Nullable String place;

    Listener(Endpoint endpoint, Sessions sessions, Session session, HostOutput host) {
        this.endpoint = endpoint;
        this.sessions = sessions;
        this.session = session;
        this.host = host;
    }

    @Override
    public void run() {
        Pauses pauses = new Pauses();
        try {
            while (session.equals(sessions.current()) && listenOnce()) {
                gap = true;
                pauses.take();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether to try again. */
    private boolean listenOnce() throws InterruptedException {
        Map<String, String> headers = session.headers();
        if (place != null) {
            headers.put(Mcp.LAST_EVENT_HEADER, place);
        }
        try (Reply reply = endpoint.listen(headers)) {
            if (reply.isSuccess() && reply.isStream()) {
                if (gap) {
                    sessions.announceChanges(session);
                }
                try {
                    reply.read(sessions::toHost, () -> false);
                } finally {
                    place = reply.lastEventId() == null ? place : reply.lastEventId();
                }
                return true;
            }
            // A 404 at the first try is a proxy that knows no GET; renewing for it would never end.
            if (reply.status() == 404 && gap && session.id() != null) {
                sessions.renew(session);
            }
            return reply.status() >= 500 || reply.status() == 409 || reply.status() == 429;
        } catch (Undelivered e) {
            host.log(String.valueOf(e.getMessage()));
            return e.isPassing();
        } catch (IOException e) {
            return true;
        }
    }
}
