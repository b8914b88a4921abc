package dev.plangate.http;

import java.net.URI;

/** Where a URL's requests go. {@code authority} is what the {@code Host} header says. */
record Origin(boolean secure, String host, int port, String authority) {
    static Origin of(URI url) {
        boolean secure = url.getScheme().equalsIgnoreCase("https");
        // URI.getHost() is null for names with an underscore, which container networks allow.
        String authority = url.getRawAuthority().substring(url.getRawAuthority().lastIndexOf('@') + 1);
        int colon = authority.lastIndexOf(':');
        boolean hasPort = colon > authority.lastIndexOf(']');
        String host = hasPort ? authority.substring(0, colon) : authority;
        String digits = hasPort ? authority.substring(colon + 1) : "";
        int port = !digits.isEmpty() ? Integer.parseInt(digits) : secure ? 443 : 80;
        return new Origin(secure, host.startsWith("[") ? host.substring(1, host.length() - 1) : host, port, authority);
    }
}
