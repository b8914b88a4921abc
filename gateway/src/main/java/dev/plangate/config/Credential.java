package dev.plangate.config;

import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.bouncycastle.asn1.x509.GeneralName;
import org.jspecify.annotations.Nullable;

/** What {@link CertificateFiles} held at one moment. The key belongs to the first certificate. */
public record Credential(Path file, List<X509Certificate> chain, PrivateKey key) {

    /** Why peers would refuse it at this time, or null. */
    public @Nullable String lapse(Instant now) {
        Instant from = chain.get(0).getNotBefore().toInstant();
        Instant until = chain.get(0).getNotAfter().toInstant();
        if (now.isAfter(until)) {
            return file + ": the certificate expired at " + until;
        }
        return now.isBefore(from) ? file + ": the certificate is not valid before " + from : null;
    }

    /** The host names and addresses that it is for. */
    public List<String> names() {
        try {
            Collection<List<?>> names = chain.get(0).getSubjectAlternativeNames();
            return names == null
                    ? List.of()
                    : names.stream()
                            .filter(name -> name.get(0).equals(GeneralName.dNSName)
                                    || name.get(0).equals(GeneralName.iPAddress))
                            .map(name -> String.valueOf(name.get(1)))
                            .toList();
        } catch (CertificateParsingException e) {
            return List.of();
        }
    }

    @Override
    public String toString() {
        return "Credential[" + file + "]";
    }
}
