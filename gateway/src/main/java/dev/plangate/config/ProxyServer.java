package dev.plangate.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP proxy.
 *
 * @param url without its user and password, and so fit to show
 * @param authorization the value of {@code Proxy-Authorization}
 */
public record ProxyServer(URI url, @Nullable String authorization) {
    private static final String FORM = "expected a proxy as http://[USER:PASSWORD@]HOST:PORT";

    /** Throws {@link IllegalArgumentException} with a cause that quotes nothing. */
    static ProxyServer parse(String written) {
        String text = written.strip();
        int schemeEnd = text.indexOf("://");
        String scheme = schemeEnd < 0 ? "http" : text.substring(0, schemeEnd).toLowerCase(Locale.ROOT);
        if (!scheme.equals("http") && !scheme.equals("https")) {
            throw new IllegalArgumentException(scheme.startsWith("socks") ? "SOCKS is not supported; " + FORM : FORM);
        }
        String rest = schemeEnd < 0 ? text : text.substring(schemeEnd + "://".length());
        // The last @, since people seldom escape what is in a password.
        int at = rest.lastIndexOf('@');
        try {
            URI url = new URI(scheme + "://" + rest.substring(at + 1)).parseServerAuthority();
            if (url.getHost() == null || url.getPort() == 0 || url.getPort() > 65_535) {
                throw new IllegalArgumentException(FORM);
            }
            return new ProxyServer(
                    URI.create(scheme + "://" + url.getHost() + ":" + HttpFields.port(url)),
                    at <= 0 ? null : basic(rest.substring(0, at)));
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(FORM);
        }
    }

    private static String basic(String userInfo) {
        String pair;
        try {
            pair = HttpFields.percentDecoded(userInfo);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("write a % in the user or password as %25; " + FORM);
        }
        byte[] bytes = (userInfo.contains(":") ? pair : pair + ":").getBytes(StandardCharsets.UTF_8);
        return "Basic " + Base64.getEncoder().encodeToString(bytes);
    }

    @Override
    public String toString() {
        return "the proxy " + url;
    }
}
