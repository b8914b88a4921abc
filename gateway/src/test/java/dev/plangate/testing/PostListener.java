package dev.plangate.testing;

import dev.plangate.document.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.node.ObjectNode;

/** A loopback listener that hands over each POST's message on its connection's thread, and refuses other methods. */
final class PostListener implements AutoCloseable {
    interface Handler {
        void take(HttpWire wire, Map<String, String> headers, ObjectNode message);
    }

    private final ServerSocket socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "test-server");
        thread.setDaemon(true);
        return thread;
    });
    private final AtomicInteger connections = new AtomicInteger();
    private final Handler handler;

    PostListener(Handler handler) throws IOException {
        this.handler = handler;
        threads.execute(this::accept);
    }

    String url() {
        return "http://127.0.0.1:" + socket.getLocalPort() + "/mcp";
    }

    int connections() {
        return connections.get();
    }

    /** Its connections end when the gateway closes them. */
    @Override
    public void close() throws IOException {
        socket.close();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                HttpWire wire = new HttpWire(socket.accept());
                connections.incrementAndGet();
                threads.execute(() -> serve(wire));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void serve(HttpWire wire) {
        try (wire) {
            while (true) {
                HttpWire.Head head = wire.head();
                String body = wire.body(head);
                if (head.line().startsWith("POST")) {
                    handler.take(wire, head.headers(), (ObjectNode) Json.parse(body));
                } else {
                    wire.send("HTTP/1.1 405 Method Not Allowed", "");
                }
            }
        } catch (UncheckedIOException closed) {
            // One end hung up.
        }
    }
}
