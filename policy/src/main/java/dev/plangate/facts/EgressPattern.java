package dev.plangate.facts;

import dev.plangate.document.Ascii;
import dev.plangate.document.Field;
import inet.ipaddr.IPAddress;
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
    private static final int MAPPED_PREFIX_LENGTH = 96;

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
        if (text.contains("://")) {
            throw new UnreadableException("expected a host with no scheme or path, such as docs.example.org:8443");
        }
        // A bare IPv6 address has no port; one follows a bracket or a prefix length.
        int colon = text.lastIndexOf(':');
        int closed = Math.max(text.lastIndexOf(']'), text.lastIndexOf('/'));
        boolean hasPort = colon > closed && (closed >= 0 || text.indexOf(':') == colon);
        Integer port = hasPort ? UrlReader.port(text.substring(colon + 1)) : null;
        String host = hasPort ? text.substring(0, colon) : text;
        if (host.equals("*")) {
            return new EgressPattern(text, Kind.ANY_PUBLIC, "", port);
        }
        boolean subdomains = host.startsWith("*.");
        if (host.indexOf('*', subdomains ? 1 : 0) >= 0) {
            throw new UnreadableException("a star stands alone or as the first label, as in *.example.org");
        }
        if (host.contains("/")) {
            return new EgressPattern(
                    text, Kind.NETWORK, network(host.replace("[", "").replace("]", "")), port);
        }
        Host one = hostOf(subdomains ? host.substring(2) : host);
        if (subdomains && one.isAddress()) {
            throw new UnreadableException("an address has no subdomains; write a block such as 10.1.0.0/16");
        }
        return new EgressPattern(text, subdomains ? Kind.SUBDOMAINS : Kind.HOST, one.text(), port);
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
            case NETWORK -> reading.isAddress() && Addresses.parse(host).contains(Addresses.parse(reading.host()));
        };
    }

    /** As an entry of a deny list, where no port means every port. */
    public boolean denies(UrlReading reading) {
        return port == null ? matchesHost(reading) : matches(reading);
    }

    /** Whether it matches every host that the other does, whatever their ports. */
    public boolean coversHostsOf(EgressPattern other) {
        return switch (other.kind) {
            case ANY_PUBLIC -> kind == Kind.ANY_PUBLIC;
            case HOST -> matchesHost(other.at(443));
            // Any one subdomain stands for all, unless this pattern names just that one.
            case SUBDOMAINS ->
                kind != Kind.HOST && matchesHost(Host.named("any." + other.host).at("https", 443));
            case NETWORK -> kind == Kind.NETWORK && Addresses.parse(host).contains(Addresses.parse(other.host));
        };
    }

    /** The one place that a pattern of the kind {@link Kind#HOST} names on this port. */
    public UrlReading at(int onePort) {
        return hostOf(host).at("https", onePort);
    }

    /** An address must be written in full, since few people mean 10.0.0.1 by {@code 10.1}. */
    private static Host hostOf(String written) {
        boolean ipv6 = written.contains(":");
        Host host = Host.readOne(ipv6 && !written.startsWith("[") ? "[" + written + "]" : written);
        if (host.isAddress() && !ipv6 && !host.text().equals(written)) {
            throw new UnreadableException("expected an IPv4 address as four decimal numbers, such as 10.1.0.0");
        }
        return host;
    }

    private static String network(String written) {
        int slash = written.indexOf('/');
        Host base = hostOf(written.substring(0, slash));
        String digits = written.substring(slash + 1);
        if (!base.isAddress() || !Ascii.isDigits(digits) || digits.length() > 3) {
            throw new UnreadableException("expected a host with no path, or a block such as 10.1.0.0/16");
        }
        IPAddress address = Addresses.parse(base.text());
        boolean mapped = address.isIPv4() && written.contains(":");
        int length = Integer.parseInt(digits) - (mapped ? MAPPED_PREFIX_LENGTH : 0);
        if (length < 0 || length > address.getBitCount()) {
            throw new UnreadableException("the prefix length does not fit the address");
        }
        return address.toPrefixBlock(length).getLower().withoutPrefixLength().toCanonicalString() + "/" + length;
    }
}
