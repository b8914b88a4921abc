package dev.plangate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.document.Json;
import dev.plangate.faults.Saboteur.Link;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Each way in which a server can answer, spoken by hand in front of the witness so that any byte can be the last. */
final class WitnessFront implements Saboteur.Protocol {
    enum Transport {
        JSON,
        EVENTS,
        /** The HTTP+SSE transport, whose one stream carries every answer. */
        SSE,
        STDIO
    }

    private static final String STREAM =
            "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n";

    /** The process joins its pipes to the listener, and ends with the connection. */
    private static final String RELAY = "const s = require(`net`).connect(%d, `127.0.0.1`).setNoDelay();"
            + " process.stdin.pipe(s).pipe(process.stdout); s.on(`error`, () => {}).on(`close`, () => process.exit(1))";

    private final Map<String, Link> streams = new ConcurrentHashMap<>();
    private final AtomicInteger sessions = new AtomicInteger();
    private final WitnessServer witness;
    private final Transport transport;

    WitnessFront(WitnessServer witness, Transport transport) {
        this.witness = witness;
        this.transport = transport;
    }

    /** The keys of a server's entry that lead to a listener with this protocol. */
    String keys(int port) {
        return transport == Transport.STDIO
                ? "command: node, args: [-e, '%s'], protocol: sessions".formatted(RELAY.formatted(port))
                : "url: 'http://127.0.0.1:%d/mcp', protocol: %s"
                        .formatted(port, transport == Transport.SSE ? "sse" : "sessions");
    }

    @Override
    public void serveNext(Link link) throws IOException {
        if (transport == Transport.STDIO) {
            String request = HttpMessage.line(link.in);
            if (Json.parse(request).has("id")) {
                link.reply(request, answer(request) + "\n");
            }
            return;
        }
        HttpMessage request = HttpMessage.read(link.in);
        if (request.body().isEmpty() && transport == Transport.SSE) {
            String endpoint = "/session/" + sessions.incrementAndGet();
            streams.put(endpoint, link);
            link.send(STREAM + "event: endpoint\ndata: " + endpoint + "\n\n");
        } else if (request.body().isEmpty() || !Json.parse(request.body()).has("id")) {
            link.send(HttpMessage.response(request.body().isEmpty() ? 405 : 202, ""));
        } else {
            reply(link, request);
        }
    }

    private void reply(Link link, HttpMessage request) throws IOException {
        String answer = answer(request.body());
        String event = "event: message\ndata: " + answer + "\n\n";
        if (transport == Transport.JSON) {
            link.reply(request.body(), HttpMessage.response(200, answer));
        } else if (transport == Transport.SSE) {
            link.send(HttpMessage.response(202, ""));
            streams.get(request.secondWord()).reply(request.body(), event);
        } else if (link.reply(request.body(), STREAM + event)) {
            link.close();
        }
    }

    private String answer(String request) {
        return new String(witness.answer(Json.parse(request)), UTF_8);
    }
}
