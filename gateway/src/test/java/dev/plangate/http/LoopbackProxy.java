package dev.plangate.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ServerSocketFactory;

/** An HTTP proxy that leads only to the loopback ports in its table, and keeps the head of each request. */
final class LoopbackProxy implements AutoCloseable {
    final List<String> heads = new CopyOnWriteArrayList<>();
    volatile String requiredHeader = "";

    private final ServerSocket listener;
    private final Map<String, Integer> portsByTarget;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    LoopbackProxy(ServerSocketFactory sockets, Map<String, Integer> portsByTarget) throws IOException {
        this.listener = sockets.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        this.portsByTarget = portsByTarget;
        run(() -> {
            while (true) {
                Socket client = listener.accept();
                run(() -> serve(client));
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    private void serve(Socket client) throws IOException {
        try (client) {
            String head = readHead(client.getInputStream());
            heads.add(head);
            Integer port = portsByTarget.get(head.split(" ", -1)[1]);
            boolean known = head.toLowerCase(Locale.ROOT).contains(requiredHeader.toLowerCase(Locale.ROOT));
            if (!known || port == null) {
                String status = known ? "403 Forbidden" : "407 Proxy Authentication Required";
                write(client, "HTTP/1.1 " + status + "\r\nContent-Length: 2\r\n\r\nno");
                return;
            }
            try (Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
                if (head.startsWith("CONNECT")) {
                    write(client, "HTTP/1.1 200 Connection established\r\n\r\n");
                } else {
                    write(server, head);
                }
                run(() -> server.getInputStream().transferTo(client.getOutputStream()));
                client.getInputStream().transferTo(server.getOutputStream());
            }
        }
    }

    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            if (next < 0) {
                throw new IOException("the client left");
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }

    private void run(Step step) {
        var unused = threads.submit(() -> {
            step.run();
            return null;
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private interface Step {
        void run() throws IOException;
    }
}
