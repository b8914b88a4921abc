package dev.plangate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.it.Patience;
import dev.plangate.it.Request;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Random;

/** A host's connection that sends and reads only as much as it is told to. */
final class RawHost implements AutoCloseable {
    /** Or the kernel would take a large answer off the gateway's hands. */
    private static final int RECEIVE_BUFFER_BYTES = 32 << 10;

    private final Socket socket = new Socket();
    private final byte[] request;
    private int sent;

    RawHost(Request request) throws IOException {
        this.request = request.bytes();
        socket.setReceiveBufferSize(RECEIVE_BUFFER_BYTES);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Patience.LIMIT.toMillis());
        socket.connect(
                new InetSocketAddress(request.url().getHost(), request.url().getPort()));
    }

    int unsent() {
        return request.length - sent;
    }

    /** For the same request once more, on the same connection. */
    RawHost again() {
        sent = 0;
        return this;
    }

    RawHost send(int bytes) throws IOException {
        socket.getOutputStream().write(request, sent, bytes);
        sent += bytes;
        return this;
    }

    RawHost sendAllBut(int bytes) throws IOException {
        return send(unsent() - bytes);
    }

    RawHost sendAll() throws IOException {
        return sendAllBut(0);
    }

    /** Fewer bytes come only when the gateway has closed the connection. */
    String read(int bytes) throws IOException {
        return new String(socket.getInputStream().readNBytes(bytes), UTF_8);
    }

    /** For a response that is no stream. */
    HttpMessage response() throws IOException {
        return HttpMessage.read(socket.getInputStream());
    }

    /** With a reset, or in good order. */
    void vanish(Random random) throws IOException {
        socket.setSoLinger(random.nextBoolean(), 0);
        close();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
