package dev.plangate.facts;

/**
 * One place that a server might connect to.
 *
 * @param scheme {@code http}, {@code https}, {@code ws} or {@code wss}
 * @param host a lower-case ASCII name with no final dot, dotted IPv4 (mapped addresses too), or compressed IPv6 with
 *     no brackets
 * @param port the scheme's own when the URL has none
 * @param isAddress the host is an IP address and not a name
 * @param isPublic as far as the host's spelling tells; no name is ever looked up
 */
public record UrlReading(String scheme, String host, int port, boolean isAddress, boolean isPublic) {

    /** Such as {@code example.org:443} or {@code [::1]:80}. */
    public String hostAndPort() {
        return bracketed(host) + ":" + port;
    }

    /** A host as it stands in a URL, where an IPv6 address needs brackets. */
    public static String bracketed(String host) {
        return host.indexOf(':') < 0 ? host : "[" + host + "]";
    }
}
