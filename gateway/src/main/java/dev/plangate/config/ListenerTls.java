package dev.plangate.config;

import dev.plangate.document.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The top-level {@code tls} key.
 *
 * @param listeners the names of those that speak TLS
 * @param clientCa if set, every client must show a certificate from one of these authorities
 */
public record ListenerTls(
        CertificateFiles own,
        Set<String> listeners,
        @Nullable Path clientCa) {

    static ListenerTls read(Field tls, ConfigurationFile file) {
        Set<String> listeners = readListeners(tls);
        return new ListenerTls(
                CertificateFiles.read(tls, file),
                listeners,
                tls.get("client_ca").orNull(ca -> CertificateFiles.certificates(ca, file)));
    }

    static Set<String> readListeners(Field tls) {
        Section.TLS.check(tls);
        Field field = tls.get("listeners");
        List<String> names = field.or(List.of("mcp", "console"), Field::texts);
        if (names.isEmpty() || !Section.LISTEN.keys().containsAll(names)) {
            throw field.error("expected one or more of " + String.join(", ", Section.LISTEN.keys()));
        }
        return Set.copyOf(names);
    }
}
