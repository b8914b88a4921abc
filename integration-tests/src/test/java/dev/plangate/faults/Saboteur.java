package dev.plangate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.it.Ports;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A loopback listener that sends only a part of its replies about chosen calls. */
final class Saboteur implements AutoCloseable {
    /** What follows the part. */
    enum Fault {
        STALL,
        RESET,
        CUT
    }

    /** Takes one request from a connection, and answers it. */
    interface Protocol {
        void serveNext(Link link) throws IOException;
    }

    private record Spoiling(Call call, Fault fault, double part) {}

    /** A message is whole without the line break that ends it. */
    private static final int NEVER_SENT_BYTES = 2;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Protocol protocol;
    private final int port = Ports.free();
    private volatile Spoiling spoiling;
    private ServerSocket listener;

    Saboteur(Protocol protocol) throws IOException {
        this.protocol = protocol;
        comeBack();
    }

    int port() {
        return port;
    }

    /** One in four spoiled replies has no byte at all, and one in four lacks only its very end. */
    void spoil(Call call, Fault fault, Random random) {
        spoiling = new Spoiling(call, fault, Math.max(0, Math.min(1, random.nextDouble(-0.5, 1.5))));
    }

    /** Closes every connection, and refuses new ones. */
    void goAway() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    void comeBack() throws IOException {
        ServerSocket opened = new ServerSocket(port, 128, InetAddress.getLoopbackAddress());
        listener = opened;
        threads.execute(() -> accept(opened));
    }

    @Override
    public void close() throws IOException {
        goAway();
        threads.shutdownNow();
    }

    private void accept(ServerSocket from) {
        try {
            while (true) {
                Socket socket = from.accept();
                sockets.add(socket);
                threads.execute(() -> serve(socket, from));
            }
        } catch (IOException closed) {
            // It has gone away.
        }
    }

    private void serve(Socket socket, ServerSocket from) {
        try (socket) {
            Link link = new Link(socket);
            while (!from.isClosed()) {
                protocol.serveNext(link);
            }
        } catch (IOException ended) {
            // By either side.
        } finally {
            sockets.remove(socket);
        }
    }

    final class Link {
        final InputStream in;
        private final Socket socket;

        private Link(Socket socket) throws IOException {
            this.socket = socket;
            this.in = new BufferedInputStream(socket.getInputStream());
            socket.setTcpNoDelay(true);
        }

        synchronized void send(String text) throws IOException {
            socket.getOutputStream().write(text.getBytes(UTF_8));
        }

        /** False when it was spoiled. */
        synchronized boolean reply(String request, String reply) throws IOException {
            Spoiling now = spoiling;
            if (now == null || !request.contains(now.call().path() + '"')) {
                send(reply);
                return true;
            }
            send(reply.substring(0, (int) (now.part() * (reply.length() - NEVER_SENT_BYTES))));
            if (now.fault() != Fault.STALL) {
                socket.setSoLinger(now.fault() == Fault.RESET, 0);
                socket.close();
            }
            return false;
        }

        void close() throws IOException {
            socket.close();
        }
    }
}
