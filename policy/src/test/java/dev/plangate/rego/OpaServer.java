package dev.plangate.rego;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A real OPA server on loopback, with the sources that the jar ships and no data. */
final class OpaServer implements AutoCloseable {
    private final Process process;
    private final String address;

    private OpaServer(Process process, String address) {
        this.process = process;
        this.address = address;
    }

    static OpaServer start(Path folder) throws IOException {
        Path policy = folder.resolve("policy");
        for (Map.Entry<String, String> source : StockPolicy.sources().entrySet()) {
            Path file = policy.resolve(source.getKey());
            Files.createDirectories(file.getParent());
            Files.writeString(file, source.getValue());
        }
        String address = "127.0.0.1:" + freePort();
        Path log = folder.resolve("opa.log");
        Process process = new ProcessBuilder(
                        "opa", "run", "--server", "--skip-version-check", "--addr", address, policy.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        OpaServer server = new OpaServer(process, address);
        try {
            await().atMost(Duration.ofSeconds(60))
                    .failFast("OPA has exited; see " + log, () -> !process.isAlive())
                    .ignoreExceptions()
                    .until(() -> server.connect("/health").getResponseCode() == 200);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
        return server;
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    Verdict evaluate(PolicyInput input) throws IOException {
        HttpURLConnection connection = connect(OpaDataApi.PATH);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(OpaDataApi.requestBody(input));
        }
        int status = connection.getResponseCode();
        try (InputStream in = status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
            return OpaDataApi.readResponse(input, status, in.readAllBytes());
        }
    }

    private HttpURLConnection connect(String path) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create("http://" + address + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(30_000);
        return connection;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
