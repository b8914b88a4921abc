package dev.plangate.config;

import com.google.re2j.Pattern;
import dev.plangate.document.Field;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** URLs and headers in the configuration. Either may hold a secret, so no message quotes one. */
public final class HttpFields {
    private static final Pattern HEADER_NAME = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");
    private static final Set<String> SET_BY_THE_GATEWAY = Set.of(
            "connection", "content-length", "transfer-encoding", "upgrade", "mcp-session-id", "mcp-protocol-version");

    private HttpFields() {}

    public static URI url(Field field) {
        String text = field.text().strip();
        String scheme = text.substring(0, Math.max(0, text.indexOf("://"))).toLowerCase(Locale.ROOT);
        if (!scheme.equals("http") && !scheme.equals("https")) {
            throw field.error("expected a URL that starts with http:// or https://");
        }
        URI url;
        try {
            url = new URI(scheme + text.substring(scheme.length())).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw field.error("not a valid URL: " + e.getReason().toLowerCase(Locale.ROOT));
        }
        if (url.getHost() == null || url.getPort() == 0 || url.getPort() > 65_535) {
            throw field.error("the URL needs a host, and any port must be from 1 to 65535");
        }
        if (url.getRawUserInfo() != null) {
            throw field.error("a URL must not hold a user or password; send credentials in headers");
        }
        if (url.getRawFragment() != null) {
            throw field.error("a URL must not have a #fragment");
        }
        return URI.create(url.toASCIIString());
    }

    /** A URL that paths get appended to. */
    static URI baseUrl(Field field) {
        URI url = url(field);
        if (url.getRawQuery() != null) {
            throw field.error("this URL must not have a ?query");
        }
        String text = url.toString();
        return text.endsWith("/") ? URI.create(text.substring(0, text.length() - 1)) : url;
    }

    /** For the parts of a URL in which a plus sign is itself. Throws {@link IllegalArgumentException}. */
    static String percentDecoded(String text) {
        return QueryStringDecoder.decodeComponent(text.replace("+", "%2B"));
    }

    static String origin(URI url) {
        return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    static int port(URI url) {
        if (url.getPort() >= 0) {
            return url.getPort();
        }
        return url.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    }

    static Map<String, String> headers(Field headers, ConfigurationFile file) {
        Map<String, String> values = new HashMap<>();
        Set<String> seen = new HashSet<>();
        headers.entries().forEach((name, field) -> {
            checkHeaderName(name, headers);
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw field.error("this header is given twice; letter case does not count");
            }
            values.put(name, headerValue(file.asText(field), field));
        });
        return values;
    }

    /** Throws an error of {@code headers}, the mapping that has this name as a key. */
    public static void checkHeaderName(String name, Field headers) {
        if (!HEADER_NAME.matches(name)) {
            throw headers.error("a header's name must not be empty or hold a space or a colon; write Name: value");
        }
        if (isSetByTheGateway(name)) {
            throw headers.get(name).error("the gateway sets this header itself");
        }
    }

    public static boolean isSetByTheGateway(String header) {
        return SET_BY_THE_GATEWAY.contains(header.toLowerCase(Locale.ROOT));
    }

    public static String headerValue(String text, Field place) {
        String value = text.strip();
        if (!value.chars().allMatch(c -> c == '\t' || (c >= ' ' && c <= '~'))) {
            throw place.error("a header's value must be one line of ASCII");
        }
        return value;
    }
}
