package dev.plangate.host.bridge;

import dev.plangate.config.Authorities;
import dev.plangate.io.Body;
import dev.plangate.protocol.Mcp;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** The gateway's URL. No redirect is followed, so the key goes nowhere else. */
final class Endpoint {
    /** For an exchange that no host is there to give up on. */
    static final Duration BRIEF = Duration.ofSeconds(15);

    private static final Duration CONNECTING = Duration.ofSeconds(5);

    private final BridgeSettings settings;
    private final Supplier<Body> bodies;
    private final CompletableFuture<HttpClient> client;

    Endpoint(BridgeSettings settings, Supplier<Body> bodies) {
        this.settings = settings;
        this.bodies = bodies;
        // Built while the first message is read and parsed.
        this.client = CompletableFuture.supplyAsync(() -> HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECTING)
                .sslContext(trust(settings))
                .build());
    }

    /**
     * Throws {@link Undelivered} when nothing was sent, and {@link IOException} when that is unknown.
     *
     * @param silence the longest wait for the next bytes of the reply; null for no limit
     */
    Reply post(byte[] bytes, int length, Map<String, String> headers, @Nullable Duration silence)
            throws Undelivered, IOException, InterruptedException {
        Outgoing body = new Outgoing(BodyPublishers.ofByteArray(bytes, 0, length));
        HttpRequest.Builder request = request(headers)
                .header("content-type", Mcp.JSON)
                .header("accept", Mcp.JSON + ", " + Mcp.EVENT_STREAM)
                .POST(body);
        try {
            return send(silence == null ? request : request.timeout(silence), silence);
        } catch (IOException e) {
            if (body.withhold()) {
                throw explain(e);
            }
            throw e;
        }
    }

    Reply listen(Map<String, String> headers) throws IOException, InterruptedException {
        return send(request(headers).header("accept", Mcp.EVENT_STREAM), null);
    }

    void delete(Map<String, String> headers, Duration limit) throws IOException, InterruptedException {
        send(request(headers).DELETE().timeout(limit), limit).close();
    }

    private HttpRequest.Builder request(Map<String, String> headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(settings.url());
        settings.headers().forEach(request::setHeader);
        headers.forEach(request::setHeader);
        return request;
    }

    private Reply send(HttpRequest.Builder request, @Nullable Duration silence)
            throws IOException, InterruptedException {
        return new Reply(client.join().send(request.build(), BodyHandlers.ofPublisher()), bodies, silence);
    }

    private Undelivered explain(IOException failure) {
        if (causedBy(failure, CertificateException.class)) {
            return new Undelivered(
                    "the certificate of " + settings + " is not trusted, or is for another name."
                            + " Name a private authority with --ca FILE",
                    false);
        }
        if (causedBy(failure, SSLException.class)) {
            return new Undelivered("the TLS handshake with " + settings + " failed. Check that it speaks https", true);
        }
        String why =
                causedBy(failure, UnresolvedAddressException.class) ? "its name is unknown" : "nothing answers there";
        return new Undelivered(
                "the gateway at " + settings + " cannot be reached: " + why
                        + ". Check the URL, and that `plangate serve` runs",
                true);
    }

    private static boolean causedBy(@Nullable Throwable failure, Class<? extends Throwable> type) {
        return failure != null && (type.isInstance(failure) || causedBy(failure.getCause(), type));
    }

    private static SSLContext trust(BridgeSettings settings) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trustManagers(settings), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("this Java runtime cannot set up TLS", e);
        }
    }

    /** The system's authorities are slow to load, and of no use to plain HTTP. */
    private static TrustManager[] trustManagers(BridgeSettings settings) throws GeneralSecurityException, IOException {
        return settings.url().getScheme().equals("https")
                ? new TrustManager[] {Authorities.trusting(settings.authorities())}
                : new TrustManager[0];
    }

    @Override
    public String toString() {
        return settings.toString();
    }

    /** The proof that a message did not leave: the client never asked for its bytes, and now cannot have them. */
    private static final class Outgoing implements HttpRequest.BodyPublisher {
        private final HttpRequest.BodyPublisher bytes;
        private final AtomicBoolean taken = new AtomicBoolean();

        Outgoing(HttpRequest.BodyPublisher bytes) {
            this.bytes = bytes;
        }

        /** Returns false if it is too late. */
        boolean withhold() {
            return taken.compareAndSet(false, true);
        }

        @Override
        public long contentLength() {
            return bytes.contentLength();
        }

        @Override
        public void subscribe(Flow.Subscriber<? super ByteBuffer> subscriber) {
            (taken.compareAndSet(false, true) ? bytes : BodyPublishers.noBody()).subscribe(subscriber);
        }
    }
}
