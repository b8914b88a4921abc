package dev.plangate.config;

import com.google.re2j.Pattern;
import dev.plangate.document.Field;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A server's {@code tls} block.
 *
 * @param ca the only authorities to trust; without it, those of Java's trust store
 * @param own the certificate that the gateway shows
 * @param serverName the name to ask for and to verify, in place of the URL's host
 */
public record ClientTls(
        @Nullable Path ca,
        @Nullable CertificateFiles own,
        @Nullable String serverName) {
    public static final ClientTls DEFAULT = new ClientTls(null, null, null);

    private static final Pattern HOST = Pattern.compile("[A-Za-z0-9_-]+(\\.[A-Za-z0-9_-]+)*");

    static ClientTls read(Field tls, ConfigurationFile file) {
        for (String key : tls.entries().keySet()) {
            if (key.contains("insecure") || key.contains("verif")) {
                throw tls.get(key)
                        .error(
                                "verification cannot be turned off; trust the server's authority, or its"
                                        + " self-signed certificate, with ca, and give the name in its certificate as server_name");
            }
        }
        Section.CLIENT_TLS.check(tls);
        boolean hasOwn = tls.get("certificate").isPresent() || tls.get("key").isPresent();
        return new ClientTls(
                tls.get("ca").orNull(ca -> CertificateFiles.certificates(ca, file)),
                hasOwn ? CertificateFiles.read(tls, file) : null,
                tls.get("server_name").orNull(ClientTls::hostName));
    }

    /** For any peer but the configured server: the same trust, and no certificate shown. */
    public ClientTls trustOnly() {
        return new ClientTls(ca, null, null);
    }

    private static String hostName(Field field) {
        if (!HOST.matches(field.text())) {
            throw field.error("expected a host name alone, such as mcp.example.com");
        }
        return field.text();
    }
}
