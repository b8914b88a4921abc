package dev.plangate.it;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Passes connections on to a loopback port, except while it is cut or silent. */
public final class Cable implements AutoCloseable {
    private final int target;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private boolean cut;
    private volatile CompletableFuture<Void> passing = CompletableFuture.completedFuture(null);

    public Cable(int target) {
        this.target = target;
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public synchronized void cut() {
        cut = true;
        sockets.forEach(this::end);
        passing.complete(null);
    }

    /** Holds back all bytes and closings until it is mended, as a network that drops packets does. */
    public synchronized void silence() {
        if (passing.isDone()) {
            passing = new CompletableFuture<>();
        }
    }

    public synchronized void mend() {
        cut = false;
        passing.complete(null);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                join(listener.accept());
            } catch (IOException closedOrRefused) {
                // The loop's own test tells which.
            }
        }
    }

    private synchronized void join(Socket near) throws IOException {
        if (cut) {
            near.close();
            return;
        }
        sockets.add(near);
        Socket far;
        try {
            far = new Socket(InetAddress.getLoopbackAddress(), target);
        } catch (IOException refused) {
            end(near);
            return;
        }
        sockets.add(far);
        inBackground(() -> copy(near, far));
        inBackground(() -> copy(far, near));
    }

    private void copy(Socket from, Socket to) {
        try {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] bytes = new byte[8192];
            for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
                passing.join();
                to.getOutputStream().write(bytes, 0, count);
            }
        } catch (IOException ended) {
            // Either end may go first.
        }
        passing.join();
        end(from);
        end(to);
    }

    private void end(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "cable");
        thread.setDaemon(true);
        thread.start();
    }
}
