package dev.plangate.facts;

import dev.plangate.document.Ascii;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds every host and port that a server might take a URL for. */
public final class UrlReader {
    private static final int MAX_LENGTH = 65_536;
    private static final int MAX_PORT = 65_535;
    private static final Map<String, Integer> PORTS = Map.of("https", 443, "http", 80, "wss", 443, "ws", 80);

    private UrlReader() {}

    /** Throws {@link UnreadableException}. */
    public static UrlFact read(String argument, String value) {
        Texts.requireAtMost(MAX_LENGTH, value);
        String url = value.trim();
        int colon = Texts.schemeEnd(url);
        if (colon < 0 || Ascii.isDigits(url.substring(colon + 1, Texts.find(url, "/?#", colon)))) {
            return withoutScheme(argument, url);
        }
        String scheme = url.substring(0, colon).toLowerCase(Locale.ROOT);
        if (!PORTS.containsKey(scheme)) {
            throw new UnreadableException("its scheme is not http, https, ws or wss; use one of those");
        }
        int start = colon + 1;
        while (start < url.length() && url.charAt(start) == '/') {
            start++;
        }
        return read(argument, scheme, url, start);
    }

    /** The form in which two URLs are compared. Throws {@link UnreadableException}. */
    public static String normalize(String value) {
        return read("", value).normalized();
    }

    static boolean hasWebScheme(String uri) {
        int colon = Texts.schemeEnd(uri);
        return colon > 0 && PORTS.containsKey(uri.substring(0, colon).toLowerCase(Locale.ROOT));
    }

    static int port(String digits) {
        if (!Ascii.isDigits(digits) || digits.length() > 9 || Integer.parseInt(digits) > MAX_PORT) {
            throw new UnreadableException("its port is not a number up to " + MAX_PORT + "; correct it");
        }
        return Integer.parseInt(digits);
    }

    /** Servers put either web scheme in front. Some would open a file, so what looks like a path is refused. */
    private static UrlFact withoutScheme(String argument, String url) {
        if (url.isEmpty() || url.startsWith("/") || url.contains("..") || hasWebScheme(url)) {
            throw new UnreadableException("it is not a whole URL; start it with https:// and a host");
        }
        UrlFact secure = read(argument, "https", url, 0);
        List<UrlReading> readings = new ArrayList<>(secure.readings());
        readings.addAll(read(argument, "http", url, 0).readings());
        return new UrlFact(argument, secure.normalized(), List.copyOf(readings));
    }

    private static UrlFact read(String argument, String scheme, String url, int start) {
        // The URL Standard ends the authority at a backslash, and RFC 3986 reads on.
        int end = Texts.find(url, "/?#\\", start);
        String authority = url.substring(start, end);
        List<UrlReading> readings = readAuthority(scheme, authority);
        if (url.startsWith("\\", end)) {
            Set<UrlReading> both = new LinkedHashSet<>(readings);
            both.addAll(readAuthority(scheme, url.substring(start, Texts.find(url, "/?#", end))));
            readings = List.copyOf(both);
        }
        UrlReading first = readings.get(0);
        String host = UrlReading.bracketed(first.host());
        String userInfo = authority.substring(0, authority.indexOf('@') + 1);
        String port = first.port() == defaultPort(scheme) ? "" : ":" + first.port();
        return new UrlFact(argument, scheme + "://" + userInfo + host + port + rest(url.substring(end)), readings);
    }

    private static List<UrlReading> readAuthority(String scheme, String authority) {
        // Parsers disagree on which of several @ counts; all but the first stay in the host, which refuses them.
        int at = authority.indexOf('@');
        if (at >= 0 && authority.chars().anyMatch(c -> c <= ' ' || c > '~')) {
            throw new UnreadableException("it has user info with spaces or unusual characters; percent-encode them");
        }
        int colon = authority.lastIndexOf(':');
        boolean hasPort = colon > at && colon > authority.lastIndexOf(']');
        int port =
                hasPort && colon + 1 < authority.length() ? port(authority.substring(colon + 1)) : defaultPort(scheme);
        List<Host> hosts = Host.read(authority.substring(at + 1, hasPort ? colon : authority.length()));
        return hosts.size() == 1
                ? List.of(hosts.get(0).at(scheme, port))
                : hosts.stream().map(host -> host.at(scheme, port)).toList();
    }

    private static int defaultPort(String scheme) {
        return Objects.requireNonNull(PORTS.get(scheme));
    }

    /** The path without dot segments, as the URL Standard has it, and then the query and fragment as they are. */
    private static String rest(String written) {
        String rest = written.replace("\t", "").replace("\n", "").replace("\r", "");
        if (rest.startsWith("/") && !rest.contains("/.") && !rest.contains("/%2") && rest.indexOf('\\') < 0) {
            return rest;
        }
        int end = Texts.find(rest, "?#", 0);
        String[] segments = rest.substring(0, end).replace('\\', '/').split("/", -1);
        Deque<String> kept = new ArrayDeque<>();
        for (int i = 1; i < segments.length; i++) {
            String dots = segments[i].replace("%2e", ".").replace("%2E", ".");
            if (dots.equals("..")) {
                kept.pollLast();
            }
            if (!dots.equals(".") && !dots.equals("..")) {
                kept.addLast(segments[i]);
            } else if (i == segments.length - 1) {
                kept.addLast("");
            }
        }
        return "/" + String.join("/", kept) + rest.substring(end);
    }
}
