package dev.plangate.facts;

import inet.ipaddr.IPAddressString;
import java.net.URI;
import java.util.List;
import java.util.Locale;

/** Finds every host and port that a server might take a URL for. */
public final class UrlReader {
    private UrlReader() {}

    /** Throws {@link UnreadableException}. */
    public static UrlFact read(String argument, String value) {
        URI uri = URI.create(value);
        if (uri.getHost() == null || uri.getScheme() == null) {
            throw new UnreadableException("it has no scheme or no host");
        }
        int port = uri.getPort() >= 0 ? uri.getPort() : uri.getScheme().equals("https") ? 443 : 80;
        String host = uri.getHost().toLowerCase(Locale.ROOT);
        boolean address = new IPAddressString(host).isIPAddress();
        return new UrlFact(
                argument,
                value,
                List.of(new UrlReading(uri.getScheme(), host, port, address, !address && host.contains("."))));
    }

    /** The form in which two URLs are compared. Throws {@link UnreadableException}. */
    public static String normalize(String value) {
        return read("", value).normalized();
    }
}
