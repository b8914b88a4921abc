package dev.plangate.host.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/** A loopback HTTP server whose every reply the test writes. In the text of a reply, ' stands for ". */
final class ScriptedGateway implements AutoCloseable {
    private final BlockingQueue<Arrival> sent = new LinkedBlockingQueue<>();
    private final BlockingQueue<Arrival> gets = new LinkedBlockingQueue<>();
    private final SSLContext tls;
    private HttpServer server;
    private int port;

    ScriptedGateway(SSLContext tls) throws IOException {
        this.tls = tls;
        start();
    }

    /** After {@link #close}, on the port that it had. */
    void start() throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        server = tls == null ? HttpServer.create(address, 512) : HttpsServer.create(address, 0);
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        server.createContext("/", exchange -> {
            Arrival arrival =
                    new Arrival(exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            (exchange.getRequestMethod().equals("GET") ? gets : sent).add(arrival);
        });
        server.start();
        port = server.getAddress().getPort();
    }

    URI url() {
        return URI.create((tls == null ? "http" : "https") + "://127.0.0.1:" + port + "/mcp");
    }

    /** The next POST or DELETE. */
    Arrival next() throws InterruptedException {
        return take(sent);
    }

    Arrival nextGet() throws InterruptedException {
        return take(gets);
    }

    void assertQuiet() throws InterruptedException {
        assertThat(sent.poll(350, TimeUnit.MILLISECONDS)).isNull();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static Arrival take(BlockingQueue<Arrival> queue) throws InterruptedException {
        Arrival arrival = queue.poll(20, TimeUnit.SECONDS);
        assertThat(arrival).as("a request").isNotNull();
        return arrival;
    }

    record Arrival(HttpExchange exchange, String body) {
        String header(String name) {
            return exchange.getRequestHeaders().getFirst(name);
        }

        Arrival with(String header, String value) {
            exchange.getResponseHeaders().set(header, value);
            return this;
        }

        void reply(int status, String json) throws IOException {
            byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
            with("content-type", "application/json");
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            if (bytes.length > 0) {
                exchange.getResponseBody().write(bytes);
            }
            exchange.close();
        }

        Arrival event(String json) throws IOException {
            return event(null, json);
        }

        Arrival event(String id, String json) throws IOException {
            if (exchange.getResponseCode() < 0) {
                with("content-type", "text/event-stream");
                exchange.sendResponseHeaders(200, 0);
            }
            String data = (id == null ? "" : "id: " + id + "\n") + "data: "
                    + json.replace('\'', '"').replace("\n", "\ndata: ") + "\n\n";
            exchange.getResponseBody().write(data.getBytes(UTF_8));
            exchange.getResponseBody().flush();
            return this;
        }

        void end() {
            exchange.close();
        }

        boolean isClosedByPeer() {
            try {
                event("");
                return false;
            } catch (IOException e) {
                return true;
            }
        }
    }
}
