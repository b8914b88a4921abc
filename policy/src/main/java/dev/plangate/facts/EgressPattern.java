package dev.plangate.facts;

import dev.plangate.document.Field;
import inet.ipaddr.IPAddressString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of an {@code egress} list, or of a plan's list of hosts.
 *
 * @param text as written
 * @param host spelled as in a {@link UrlReading}; see each {@link Kind}
 * @param port null when none is written
 */
public record EgressPattern(
        String text, Kind kind, String host, @Nullable Integer port) {
    private static final List<Integer> WEB_PORTS = List.of(80, 443);

    /** What {@link EgressPattern#host()} holds. */
    public enum Kind {
        /** {@code *}; the host is empty. */
        ANY_PUBLIC,
        /** {@code *.example.org}; the host is {@code example.org}, which itself is not covered. */
        SUBDOMAINS,
        /** One name or one address. */
        HOST,
        /** A CIDR block such as {@code 10.1.0.0/16}. It covers addresses only, never names. */
        NETWORK
    }

    /** Throws {@link UnreadableException}, an {@link IllegalArgumentException}, with the cause. */
    public static EgressPattern parse(String text) {
        int colon = text.lastIndexOf(':');
        boolean hasPort = colon > 0 && (text.indexOf(':') == colon || text.charAt(colon - 1) == ']');
        Integer port = hasPort ? Integer.valueOf(text.substring(colon + 1)) : null;
        String host =
                (hasPort ? text.substring(0, colon) : text).replace("[", "").replace("]", "");
        if (host.equals("*")) {
            return new EgressPattern(text, Kind.ANY_PUBLIC, "", port);
        }
        if (host.startsWith("*.")) {
            return new EgressPattern(text, Kind.SUBDOMAINS, host.substring(2), port);
        }
        return new EgressPattern(text, host.contains("/") ? Kind.NETWORK : Kind.HOST, host, port);
    }

    public static EgressPattern read(Field field) {
        try {
            return parse(field.text());
        } catch (UnreadableException e) {
            throw field.error(e.getMessage());
        }
    }

    /** The written port, or else 80 and 443. */
    public List<Integer> ports() {
        return port == null ? WEB_PORTS : List.of(port);
    }

    public boolean matches(UrlReading reading) {
        return ports().contains(reading.port()) && matchesHost(reading);
    }

    /** Like {@link #matches}, on any port. */
    public boolean matchesHost(UrlReading reading) {
        return switch (kind) {
            case ANY_PUBLIC -> reading.isPublic();
            case SUBDOMAINS -> !reading.isAddress() && reading.host().endsWith("." + host);
            case HOST -> reading.host().equals(host);
            case NETWORK ->
                reading.isAddress() && new IPAddressString(host).contains(new IPAddressString(reading.host()));
        };
    }
}
