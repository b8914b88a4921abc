package dev.plangate.console;

import dev.plangate.config.Authorities;
import dev.plangate.config.CertificateFiles;
import dev.plangate.config.Credential;
import dev.plangate.config.PemFile;
import dev.plangate.document.BadInputException;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Whom a command takes for the console: the holder of the very certificate that the configuration names, under any
 * name, since it is seldom made out to loopback; or one that an authority vouches for under the name asked for.
 */
public final class ConsoleTrust extends X509ExtendedTrustManager {
    private final @Nullable Path configured;
    private final X509ExtendedTrustManager authorities;

    private ConsoleTrust(@Nullable Path configured, X509ExtendedTrustManager authorities) {
        this.configured = configured;
        this.authorities = authorities;
    }

    /** Without {@code ca}, the authorities are those of Java's trust store. Throws {@link BadInputException}. */
    public static SSLContext context(@Nullable Path configured, @Nullable Path ca, @Nullable CertificateFiles own) {
        try {
            X509ExtendedTrustManager authorities =
                    Authorities.trusting(ca == null ? List.of() : PemFile.certificates(ca));
            SslContextBuilder builder = SslContextBuilder.forClient()
                    .sslProvider(SslProvider.JDK)
                    .keyStoreType("JKS")
                    .trustManager(new ConsoleTrust(configured, authorities));
            if (own != null) {
                Credential credential = own.load();
                builder.keyManager(credential.key(), credential.chain());
            }
            return ((JdkSslContext) builder.build()).context();
        } catch (GeneralSecurityException | IOException e) {
            throw new BadInputException("TLS cannot be set up: " + e.getMessage());
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        if (!isConfigured(chain[0])) {
            authorities.checkServerTrusted(chain, type, engine);
        }
    }

    /** Read each time, so that a command that keeps watching outlives a renewal. */
    private boolean isConfigured(X509Certificate shown) {
        try {
            return configured != null && PemFile.certificates(configured).get(0).equals(shown);
        } catch (BadInputException notOnThisMachine) {
            return false;
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        authorities.checkServerTrusted(chain, type, socket);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        authorities.checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        authorities.checkClientTrusted(chain, type, engine);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        authorities.checkClientTrusted(chain, type, socket);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        authorities.checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities.getAcceptedIssuers();
    }
}
