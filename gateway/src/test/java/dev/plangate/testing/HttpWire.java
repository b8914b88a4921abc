package dev.plangate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;

/**
 * One end of a blocking HTTP/1.1 connection. The JDK's client hides which connection it uses and when it hangs up, and
 * its server adds 40 ms to each answer.
 */
final class HttpWire implements AutoCloseable {
    static final int PATIENCE_MILLIS = Integer.getInteger("plangate.patience", 30_000);

    record Head(String line, Map<String, String> headers) {
        int status() {
            return Integer.parseInt(line.substring(9, 12));
        }

        boolean isChunked() {
            return headers.containsKey("transfer-encoding");
        }
    }

    private final Socket socket;
    private final InputStream in;

    HttpWire(Socket socket) throws IOException {
        this.socket = socket;
        this.in = new BufferedInputStream(socket.getInputStream());
        socket.setTcpNoDelay(true);
    }

    static HttpWire to(String url) {
        try {
            Socket socket =
                    new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort());
            socket.setSoTimeout(PATIENCE_MILLIS);
            return new HttpWire(socket);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void request(String method, String path, Map<String, String> headers, String body) {
        StringBuilder head =
                new StringBuilder(method + " " + path + " HTTP/1.1\r\nHost: 127.0.0.1:" + socket.getPort());
        headers.forEach((name, value) -> head.append("\r\n" + name + ": " + value));
        send(head.toString(), body);
    }

    void send(String head, String json) {
        String framing = "\r\nContent-Type: application/json\r\nContent-Length: " + json.getBytes(UTF_8).length;
        write(head + framing + "\r\n\r\n" + json);
    }

    void write(String text) {
        try {
            socket.getOutputStream().write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Head head() {
        Head head = new Head(line(), new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
        for (String header = line(); !header.isEmpty(); header = line()) {
            int colon = header.indexOf(':');
            head.headers()
                    .put(header.substring(0, colon), header.substring(colon + 1).strip());
        }
        return head;
    }

    /** Of a message that is not chunked. */
    String body(Head head) {
        return text(Integer.parseInt(head.headers().getOrDefault("content-length", "0")));
    }

    /** Empty at the end of the body. */
    String chunk() {
        String chunk = text(Integer.parseInt(line(), 16));
        line();
        return chunk;
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String text(int bytes) {
        try {
            return new String(in.readNBytes(bytes), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String line() {
        StringBuilder line = new StringBuilder();
        try {
            for (int next = in.read(); next != '\n'; next = in.read()) {
                if (next < 0) {
                    throw new EOFException("the other end hung up");
                }
                line.append((char) next);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toString().strip();
    }
}
