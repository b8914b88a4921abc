package dev.plangate.host.bridge;

import dev.plangate.protocol.Mcp;
import java.io.IOException;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Fetches the rest of a stream that broke in a session. A GET runs nothing, so trying is always safe. */
final class Resumption {
    /** Enough for a dropped connection. A gateway that is away for longer has lost the stream. */
    private static final int MOST_FRUITLESS_TRIES = 3;

    private Resumption() {}

    static void follow(
            Endpoint endpoint, Session session, String from, Consumer<Packet> packets, BooleanSupplier satisfied)
            throws Reply.TooLarge, InterruptedException {
        Map<String, String> headers = session.headers();
        String place = from;
        Pauses pauses = new Pauses();
        int tries = 0;
        while (tries++ < MOST_FRUITLESS_TRIES && !satisfied.getAsBoolean()) {
            pauses.take();
            headers.put(Mcp.LAST_EVENT_HEADER, place);
            String reached;
            try (Reply reply = endpoint.listen(headers)) {
                if (!reply.isSuccess() || !reply.isStream()) {
                    return;
                }
                reply.readUntilBreak(packets, satisfied);
                reached = reply.lastEventId();
            } catch (Reply.TooLarge e) {
                throw e;
            } catch (IOException e) {
                continue;
            }
            if (reached != null && !reached.equals(place)) {
                place = reached;
                tries = 0;
            }
        }
    }
}
