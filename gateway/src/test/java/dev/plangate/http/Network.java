package dev.plangate.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.plangate.config.CertificateFiles;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.config.Credential;
import dev.plangate.config.Limits;
import dev.plangate.config.Transport;
import dev.plangate.io.Body;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** A connector, and the JDK's own servers for it to reach. Only the names in {@link #hosts} resolve, all to loopback. */
final class Network implements AutoCloseable {
    final EventLoops loops = new EventLoops();
    final TlsContexts contexts = new TlsContexts(Clock.systemUTC());
    final Map<String, List<String>> hosts = new ConcurrentHashMap<>(Map.of("127.0.0.1", List.of("127.0.0.1")));
    final Connector connector = new Connector(loops, Limits.DEFAULT, this::resolve, contexts);

    private final Path folder;
    private final List<HttpServer> servers = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Network(Path folder) {
        this.folder = folder;
    }

    static HttpHandler saying(String text) {
        return exchange -> answer(exchange, text.getBytes(UTF_8));
    }

    static void answer(HttpExchange exchange, byte[] body) throws IOException {
        exchange.sendResponseHeaders(200, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    static SSLContext serverContext(CertificateFiles own, Path clientCa) throws IOException {
        Credential credential = own.load();
        SslContextBuilder builder = SslContextBuilder.forServer(credential.key(), credential.chain())
                .keyStoreType("JKS");
        return ((JdkSslContext) (clientCa == null ? builder : builder.trustManager(clientCa.toFile())).build())
                .context();
    }

    HttpServer http(String address, int port, HttpHandler handler) throws IOException {
        return start(HttpServer.create(new InetSocketAddress(address, port), 0), handler);
    }

    int http(HttpHandler handler) throws IOException {
        return http("127.0.0.1", 0, handler).getAddress().getPort();
    }

    /** With {@code clientCa}, it demands a certificate. */
    int https(CertificateFiles own, Path clientCa, HttpHandler handler) throws IOException {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(serverContext(own, clientCa)) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters wanted = getSSLContext().getDefaultSSLParameters();
                wanted.setNeedClientAuth(clientCa != null);
                parameters.setSSLParameters(wanted);
            }
        });
        return start(server, handler).getAddress().getPort();
    }

    /** {@code keys} are a server's, as they stand in the configuration. */
    Transport.Http configure(String keys, Map<String, String> environment) throws IOException {
        Path file = Files.writeString(folder.resolve("plangate.yaml"), "servers: {s: {" + keys + "}}");
        return (Transport.Http) new ConfigurationReader(environment)
                .read(file)
                .servers()
                .get("s")
                .transport();
    }

    ConnectionPool pool(String keys, Map<String, String> environment) throws IOException {
        Transport.Http server = configure(keys, environment);
        return new ConnectionPool(connector, server.url(), server.route());
    }

    ConnectionPool pool(String keys) throws IOException {
        return pool(keys, Map.of());
    }

    /** The body, or the failure's words. */
    String get(ConnectionPool pool) {
        return send(pool, new Reader(1 << 20)).outcome();
    }

    <R extends Reader> R send(ConnectionPool pool, R reader) {
        EventLoop loop = loops.next();
        loop.execute(() -> Futures.then(
                pool.borrow(loop),
                connection -> connection.send(HttpMethod.GET, new DefaultHttpHeaders(), new byte[0], reader),
                reader::onFailure));
        return reader;
    }

    private HttpServer start(HttpServer server, HttpHandler handler) {
        server.createContext("/", handler);
        server.setExecutor(threads);
        server.start();
        servers.add(server);
        return server;
    }

    private List<InetAddress> resolve(String host) throws UnknownHostException {
        if (!hosts.containsKey(host)) {
            throw new UnknownHostException(host);
        }
        List<InetAddress> addresses = new ArrayList<>();
        for (String literal : hosts.get(host)) {
            addresses.add(InetAddress.getByName(literal));
        }
        return addresses;
    }

    @Override
    public void close() {
        servers.forEach(server -> server.stop(0));
        threads.shutdownNow();
        connector.close();
        loops.close();
        contexts.close();
    }

    static class Reader implements ResponseHandler {
        private final Body body;
        private final CompletableFuture<String> outcome = new CompletableFuture<>();

        Reader(int limit) {
            body = new Body(limit);
        }

        String outcome() {
            return outcome.orTimeout(20, TimeUnit.SECONDS).join();
        }

        synchronized String soFar() {
            return body.text();
        }

        @Override
        public void onHead(HttpResponse head) {}

        @Override
        public synchronized void onContent(ByteBuffer content) {
            body.append(content);
        }

        @Override
        public void onEnd() {
            outcome.complete(soFar());
        }

        @Override
        public void onFailure(Throwable cause) {
            outcome.complete("failed: " + Futures.describe(cause));
        }
    }
}
