package dev.plangate.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A request under way. Its response can be watched as it comes, or abandoned by closing the connection. */
public final class Exchange implements AutoCloseable {
    private final Socket socket;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final CompletableFuture<Response> head = new CompletableFuture<>();
    private final CompletableFuture<Void> end = new CompletableFuture<>();

    public Exchange(URI url, byte[] request) {
        try {
            socket = new Socket(url.getHost(), url.getPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread reader = new Thread(this::read, "exchange");
        reader.setDaemon(true);
        reader.start();
        try {
            socket.getOutputStream().write(request);
        } catch (IOException refusedEarly) {
            // A response may come before the whole request has gone; the reader reports how it ended.
        }
    }

    /** For a request that is sent in pieces. */
    public void sendMore(byte[] bytes) throws IOException {
        socket.setTcpNoDelay(true);
        socket.getOutputStream().write(bytes);
    }

    public Response await() {
        join(end);
        return soFar();
    }

    /** Waits only for the status and headers. */
    public Response soFar() {
        Response begun = join(head);
        return new Response(begun.status(), begun.headers(), body.toString(UTF_8));
    }

    public boolean hasEnded() {
        return end.isDone();
    }

    /** Waits until the stream holds a notification of this method, and gives all of those. */
    public List<JsonNode> awaitNotifications(String method) {
        return Patience.until(() -> soFar().notifications(method), found -> !found.isEmpty());
    }

    /** Stops sending, as a host that goes away does, and waits until the other side has noticed and closed. */
    public void hangUp() throws IOException {
        socket.shutdownOutput();
        Patience.until(this::hasEnded, ended -> ended);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private static <T> T join(CompletableFuture<T> future) {
        return future.copy()
                .orTimeout(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private void read() {
        try (socket) {
            InputStream in = new BufferedInputStream(socket.getInputStream());
            int status = Integer.parseInt(line(in).split(" ", 3)[1]);
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (String line = line(in); !line.isEmpty(); line = line(in)) {
                String[] header = line.split(":", 2);
                headers.merge(header[0], header[1].strip(), (first, next) -> first + ", " + next);
            }
            head.complete(new Response(status, headers, ""));
            readBody(in, status, headers);
            end.complete(null);
        } catch (IOException | RuntimeException e) {
            head.completeExceptionally(e);
            end.completeExceptionally(e);
        }
    }

    private void readBody(InputStream in, int status, Map<String, String> headers) throws IOException {
        if (headers.containsKey("Transfer-Encoding")) {
            for (int size = Integer.parseInt(line(in), 16); size > 0; size = Integer.parseInt(line(in), 16)) {
                copy(in, size);
                line(in);
            }
        } else if (headers.containsKey("Content-Length")) {
            copy(in, Integer.parseInt(headers.get("Content-Length")));
        } else if (status != 204) {
            in.transferTo(body);
        }
    }

    private void copy(InputStream in, int size) throws IOException {
        byte[] bytes = in.readNBytes(size);
        if (bytes.length < size) {
            throw new EOFException("the response was cut short");
        }
        body.writeBytes(bytes);
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the connection closed before the response ended");
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
