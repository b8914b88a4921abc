package dev.plangate.facts;

import dev.plangate.document.Ascii;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import io.netty.util.NetUtil;
import java.net.IDN;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Wherever another parser would connect must be among a URL's readings. No name is looked up. */
public final class UrlOracle {
    private static final String HOST_AND_PORT = "(\\[[^\\]]*\\]|[^:/?#\\\\@]+)(?::(\\d{0,9}))?";
    private static final Pattern RFC_3986 =
            Pattern.compile("(?is)(https?|wss?)://(?:[^/?#]*@)?" + HOST_AND_PORT + "(?:[/?#].*)?");
    private static final Pattern URL_STANDARD =
            Pattern.compile("(?is)(https?|wss?):[/\\\\]*(?:[^/?#\\\\]*@)?" + HOST_AND_PORT + "(?:[/?#\\\\].*)?");
    private static final Pattern DOT_SEGMENT = Pattern.compile("(?i)^\\w+://[^?#]*/(\\.|%2e){1,2}([/?#]|\\z)");

    private UrlOracle() {}

    public static void check(Input input) throws UnknownHostException {
        String text = input.text();
        var unused = Secrets.maskUrl(text);
        Expect.unless(UnreadableException.class, () -> EgressPattern.parse(text))
                .ifPresent(UrlOracle::checkPattern);
        UrlFact url = Expect.unless(UnreadableException.class, () -> UrlReader.read("url", text))
                .orElse(null);
        if (url == null || input.isLong()) {
            return;
        }
        UrlFact again = UrlReader.read("url", url.normalized());
        Expect.same(again.normalized(), url.normalized(), "normalising twice and once");
        Expect.same(again.readings().get(0), url.readings().get(0), "the readings before and after normalising");
        Expect.that(!DOT_SEGMENT.matcher(url.normalized()).find(), "no dot segment is left", url);
        for (UrlReading reading : url.readings()) {
            checkReading(reading);
        }
        expectAmong(url, RFC_3986.matcher(text.trim()));
        expectAmong(url, URL_STANDARD.matcher(text.trim().replaceAll("[\t\r\n]", "")));
        try {
            URI uri = new URI(text);
            if (uri.getScheme() != null && uri.getHost() != null) {
                expectAmong(url, uri.getScheme(), uri.getHost(), uri.getPort());
            }
        } catch (URISyntaxException e) {
            // A server that uses this parser connects nowhere.
        }
    }

    private static void checkPattern(EgressPattern pattern) {
        String host = pattern.host().replaceFirst("/.*", "");
        if (pattern.kind() != EgressPattern.Kind.ANY_PUBLIC && host.length() < 250) {
            String inside = pattern.kind() == EgressPattern.Kind.SUBDOMAINS ? "a." + host : host;
            UrlReading reading = Host.readOne(inside.contains(":") ? "[" + inside + "]" : inside)
                    .at("https", pattern.ports().get(0));
            Expect.that(pattern.matches(reading), "a pattern covers its own host", pattern, reading);
        }
    }

    private static void checkReading(UrlReading reading) throws UnknownHostException {
        Expect.that(EgressPattern.parse(reading.hostAndPort()).matches(reading), "a reading can be granted", reading);
        byte[] bytes = NetUtil.createByteArrayFromIpAddressString(reading.host());
        Expect.same(reading.isAddress(), bytes != null, "the kinds of host");
        if (bytes != null && reading.isPublic()) {
            InetAddress address = InetAddress.getByAddress(bytes);
            Expect.that(
                    !(address.isAnyLocalAddress()
                            || address.isLoopbackAddress()
                            || address.isLinkLocalAddress()
                            || address.isSiteLocalAddress()
                            || address.isMulticastAddress()),
                    "a local address is not public",
                    reading);
        }
    }

    private static void expectAmong(UrlFact url, Matcher parts) throws UnknownHostException {
        if (parts.matches()) {
            boolean hasPort = parts.group(3) != null && !parts.group(3).isEmpty();
            expectAmong(url, parts.group(1), parts.group(2), hasPort ? Integer.parseInt(parts.group(3)) : -1);
        }
    }

    private static void expectAmong(UrlFact url, String scheme, String host, int port) throws UnknownHostException {
        int wanted = port >= 0 ? port : scheme.matches("(?i)https|wss") ? 443 : 80;
        String place = place(host);
        boolean found = place == null;
        for (UrlReading reading : url.readings()) {
            found |= reading.port() == wanted
                    && place(reading.host().contains(":") ? "[" + reading.host() + "]" : reading.host())
                            .equals(place);
        }
        Expect.that(found, "another parser's host is among the readings", place, wanted, url);
    }

    /** One spelling for each host, by other means than the gateway's; null where they find none. */
    private static String place(String host) throws UnknownHostException {
        if (host.startsWith("[")) {
            // The JDK looks up nothing in brackets.
            return NetUtil.isValidIpV6Address(host) && !host.contains("%")
                    ? InetAddress.getByName(host).getHostAddress()
                    : null;
        }
        String name;
        try {
            name = URLDecoder.decode(host, StandardCharsets.UTF_8);
            name = (Ascii.isAll(name) ? name : IDN.toASCII(name))
                    .toLowerCase(Locale.ROOT)
                    .replaceFirst("\\.\\z", "");
        } catch (IllegalArgumentException e) {
            return null;
        }
        if (!name.matches("((0x[0-9a-f]*|\\d+)\\.){0,3}(0x[0-9a-f]*|\\d+)")) {
            return name;
        }
        // The library takes eight hexadecimal digits or 32 decimal ones for other notations than inet_aton's.
        IPAddress address =
                new IPAddressString(name.replaceAll("0x0+(?=[0-9a-f])", "0x").replaceAll("\\b00+", "0")).getAddress();
        return address == null || !address.isIPv4() ? null : address.toCanonicalString();
    }
}
