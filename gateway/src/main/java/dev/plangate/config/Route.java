package dev.plangate.config;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import java.net.URI;

/**
 * How connections to an HTTP server are made: its {@code tls} and {@code proxy} keys.
 *
 * @param origin the scheme, host and port that {@code tls} was written for
 */
public record Route(String origin, ClientTls tls, ProxyChoice proxy) {

    /** With Java's trust store and no proxy. */
    public static Route direct(URI url) {
        return new Route(originOf(url), ClientTls.DEFAULT, ProxyChoice.NONE);
    }

    static Route read(Field server, URI url, ConfigurationFile file) {
        Field tls = server.get("tls");
        if (tls.isPresent() && !url.getScheme().equals("https")) {
            throw tls.error("applies only to a url that starts with https://");
        }
        ProxyChoice proxy = server.get("proxy").or(file.proxyVariables(), ProxyChoice::read);
        try {
            var unused = proxy.proxyFor(url);
        } catch (BadInputException e) {
            throw server.get("url").error(e.getMessage());
        }
        return new Route(originOf(url), ClientTls.read(tls, file), proxy);
    }

    /** A client certificate is a credential, so it does not follow a redirect to another origin. */
    public ClientTls tlsFor(URI url) {
        return origin.equalsIgnoreCase(originOf(url)) ? tls : tls.trustOnly();
    }

    private static String originOf(URI url) {
        return url.getScheme() + "://" + url.getHost() + ":" + HttpFields.port(url);
    }
}
