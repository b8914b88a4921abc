package dev.plangate.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.util.Arrays;
import java.util.Locale;

/** Keeps web pages away from a listener, including one that a page reaches by pointing its own name at loopback. */
public final class LocalOrigins {
    private LocalOrigins() {}

    /**
     * On a loopback listener, {@code Host} and {@code Origin} must name loopback, on any port. On any other, whose
     * names are not known, an {@code Origin} must name the host that was asked for.
     */
    public static boolean permits(HttpHeaders headers, boolean loopbackListener) {
        String host = headers.get(HttpHeaderNames.HOST);
        if (host == null || (loopbackListener && !isLoopback(host))) {
            return false;
        }
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        if (origin == null) {
            return true;
        }
        if (!origin.startsWith("http://") && !origin.startsWith("https://")) {
            return false;
        }
        String authority = origin.substring(origin.indexOf("//") + 2);
        return loopbackListener ? isLoopback(authority) : authority.equalsIgnoreCase(host);
    }

    /**
     * For what a stranger sends, so only the plain spellings count. {@code ListenAddress.isLoopback}, which reads what an
     * admin wrote, takes any.
     */
    public static boolean isLoopback(String authority) {
        int hostEnd = authority.length();
        while (hostEnd > 0 && Character.isDigit(authority.charAt(hostEnd - 1))) {
            hostEnd--;
        }
        boolean hasPort = hostEnd > 0 && authority.charAt(hostEnd - 1) == ':';
        String host = (hasPort ? authority.substring(0, hostEnd - 1) : authority).toLowerCase(Locale.ROOT);
        if (host.startsWith("127.")) {
            return NetUtil.isValidIpV4Address(host) && !hasLeadingZero(host);
        }
        return host.equals("localhost")
                || (host.startsWith("[")
                        // Netty would pass over a zone, whatever it holds.
                        && !host.contains("%")
                        && Arrays.equals(
                                NetUtil.createByteArrayFromIpAddressString(host), NetUtil.LOCALHOST6.getAddress()));
    }

    /** Some read such a part as octal, and some take the address for a name. */
    private static boolean hasLeadingZero(String address) {
        for (int at = address.indexOf(".0"); at >= 0; at = address.indexOf(".0", at + 1)) {
            if (at + 2 < address.length() && address.charAt(at + 2) != '.') {
                return true;
            }
        }
        return false;
    }
}
