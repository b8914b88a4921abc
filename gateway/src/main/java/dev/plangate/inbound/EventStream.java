package dev.plangate.inbound;

import dev.plangate.http.Exchange;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import java.nio.charset.StandardCharsets;

/** Writes server-sent events to a host, beginning the stream with the first. Call it on the exchange's loop. */
final class EventStream {
    private static final byte[] BEFORE = "event: message\ndata: ".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] AFTER = "\n\n".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] COMMENT = ": keep-alive\n\n".getBytes(StandardCharsets.US_ASCII);

    private EventStream() {}

    static void send(Exchange exchange, byte[] message) {
        exchange.beginStream(Mcp.EVENT_STREAM);
        exchange.write(BEFORE, message, AFTER);
    }

    /** For a notification that a later one makes up for. A host that has fallen behind misses it. */
    static void offer(Exchange exchange, Message notification) {
        if (exchange.isWritable()) {
            send(exchange, notification.toBytes());
        }
    }

    /** Hosts and proxies give up on a silent response. */
    static void keepAlive(Exchange exchange) {
        exchange.beginStream(Mcp.EVENT_STREAM);
        exchange.write(COMMENT);
    }
}
