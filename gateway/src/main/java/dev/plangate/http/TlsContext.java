package dev.plangate.http;

import dev.plangate.config.CertificateFiles;
import dev.plangate.config.Credential;
import dev.plangate.config.PemFile;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Sha256;
import dev.plangate.document.TextFile;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One side's certificate and trusted authorities, as their files last held them in good order. */
public final class TlsContext {
    private static final Logger LOG = LoggerFactory.getLogger(TlsContext.class);

    enum Side {
        LISTENER,
        CLIENT
    }

    private record Loaded(List<String> digests, @Nullable Credential credential, SslContext context) {}

    private final Side side;
    private final @Nullable CertificateFiles own;
    private final @Nullable Path authorities;
    private final List<Path> files = new ArrayList<>();
    private final Executor handshakes;
    private final Clock clock;
    private volatile Loaded loaded;
    private @Nullable String lastWarning;

    /** Blocks. Throws {@link BadInputException}. */
    TlsContext(
            Side side, @Nullable CertificateFiles own, @Nullable Path authorities, Executor handshakes, Clock clock) {
        this.side = side;
        this.own = own;
        this.authorities = authorities;
        this.handshakes = handshakes;
        this.clock = clock;
        if (own != null) {
            files.addAll(List.of(own.certificate(), own.key()));
        }
        if (authorities != null) {
            files.add(authorities);
        }
        loaded = load(digests());
        warnOnce(lapse(loaded));
    }

    SslHandler accepting(ByteBufAllocator allocator) {
        return loaded.context.newHandler(allocator, handshakes);
    }

    /** The peer's certificate must hold {@code name}. */
    SslHandler connecting(ByteBufAllocator allocator, String name, int port) {
        return loaded.context.newHandler(allocator, name, port, handshakes);
    }

    /** Blocks. It compares contents, since a symlink swap or a copy may leave a file's time as it was. */
    synchronized void renew() {
        try {
            List<String> digests = digests();
            if (!digests.equals(loaded.digests)) {
                Loaded renewed = load(digests);
                String lapse = lapse(renewed);
                if (lapse != null && lapse(loaded) == null) {
                    throw new BadInputException(lapse);
                }
                loaded = renewed;
                LOG.info("TLS: new connections use the changed {}", files);
            }
            warnOnce(lapse(loaded));
        } catch (BadInputException e) {
            warnOnce(e.getMessage() + "; what was read before stays in use");
        }
    }

    private List<String> digests() {
        return files.stream().map(TextFile::read).map(Sha256::hex).toList();
    }

    private Loaded load(List<String> digests) {
        Credential credential = own == null ? null : own.load();
        SslContextBuilder builder;
        if (side == Side.LISTENER) {
            builder = SslContextBuilder.forServer(
                            Objects.requireNonNull(credential).key(), credential.chain())
                    .clientAuth(authorities == null ? ClientAuth.NONE : ClientAuth.REQUIRE);
        } else {
            builder = SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS");
            if (credential != null) {
                builder.keyManager(credential.key(), credential.chain());
            }
        }
        if (authorities != null) {
            builder.trustManager(PemFile.certificates(authorities));
        }
        try {
            // PKCS#12 would refuse a chain that repeats a certificate or is out of order, which peers accept.
            builder.keyStoreType("JKS").sslProvider(SslProvider.JDK).protocols("TLSv1.3", "TLSv1.2");
            return new Loaded(digests, credential, builder.build());
        } catch (SSLException e) {
            throw new BadInputException("TLS cannot be set up with " + files + ": " + e.getMessage());
        }
    }

    private @Nullable String lapse(Loaded candidate) {
        return candidate.credential == null ? null : candidate.credential.lapse(clock.instant());
    }

    private void warnOnce(@Nullable String warning) {
        if (warning != null && !warning.equals(lastWarning)) {
            LOG.warn("TLS: {}", warning);
        }
        lastWarning = warning;
    }
}
