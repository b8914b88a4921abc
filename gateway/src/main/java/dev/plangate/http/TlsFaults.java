package dev.plangate.http;

import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Words a failure of TLS towards a server so that it says what to set. */
final class TlsFaults {
    private static final String SHOW_ONE = "set tls.certificate and tls.key to one that it trusts";

    private TlsFaults() {}

    static IOException unwelcome(String peer) {
        return new IOException(peer + " asked for a client certificate, and then hung up; " + SHOW_ONE);
    }

    static IOException explain(Throwable failure, String peer) {
        return new IOException("TLS with " + peer + " failed: " + why(chain(failure)));
    }

    private static String why(List<Throwable> chain) {
        String detail = SafeText.excerpt(Futures.describe(chain.get(chain.size() - 1)));
        if (has(chain, CertificateExpiredException.class) || has(chain, CertificateNotYetValidException.class)) {
            return "its certificate has expired or is not valid yet (" + detail + "); renew it, or check the clock";
        }
        if (has(chain, CertPathBuilderException.class) || has(chain, CertPathValidatorException.class)) {
            return "its certificate is from no trusted authority (" + detail
                    + "); set tls.ca to a file with that authority's certificate";
        }
        if (has(chain, CertificateException.class) && detail.startsWith("No ")) {
            return "its certificate is for another name; use that name in the url, or set tls.server_name to it";
        }
        if (has(chain, NotSslRecordException.class)) {
            return "it does not speak TLS on this port; check the port, or use http://";
        }
        if (detail.contains("protocol_version")) {
            return "it speaks neither TLS 1.2 nor 1.3";
        }
        if (detail.contains("alert") || has(chain, ClosedChannelException.class)) {
            return "it broke off the handshake (" + detail + "); if it wants a client certificate, " + SHOW_ONE;
        }
        return detail;
    }

    private static List<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .toList();
    }

    private static boolean has(List<Throwable> chain, Class<? extends Throwable> kind) {
        return chain.stream().anyMatch(kind::isInstance);
    }
}
