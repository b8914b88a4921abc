package dev.plangate.host;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.config.HttpFields;
import dev.plangate.config.ListenAddress;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Carries over an entry that names a URL. */
final class HttpEntry {
    private static final String AUTHORIZATION = "Authorization";
    private static final Pattern USER = Pattern.compile("^[A-Za-z]+://([^/?#]*@)");
    private static final Pattern ESCAPE_OR_CHARACTER = Pattern.compile("%([0-9A-Fa-f]{2})|(?s:.)");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)^https?://(localhost|127\\.0\\.0\\.1|\\[::1\\])[:/]");

    private final EntryValues values;
    private final Map<String, Template> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    HttpEntry(EntryValues values) {
        this.values = values;
    }

    StarterServer.Url read(boolean sse) {
        readHeaders();
        Field field = values.take("httpUrl", "url", "serverUrl");
        Template url =
                withoutFragment(withoutUser(values.parse(EntryValues.text(field).strip(), Set.of()), field));
        boolean local = isLocal(url, field);
        Map<String, String> spelled = new LinkedHashMap<>();
        headers.forEach((name, value) ->
                spelled.put(name, values.spell(value, Secrecy.ofHeader(name, value.sample()), name)));
        return new StarterServer.Url(
                values.spell(url, Secrecy.ofUrl(url.sample()), "url"), spelled, local, sse, List.of());
    }

    /** Also holds the URL to the gateway's rules, as far as its variables allow. */
    private static boolean isLocal(Template url, Field field) {
        if (url.isLiteral()) {
            Field expanded =
                    Field.root(Json.object().put(field.path(), url.sample())).get(field.path());
            return ListenAddress.isLoopback(HttpFields.url(expanded).getHost());
        }
        String start = url.parts().get(0).sample();
        if (!url.startsWithVariable() && !start.regionMatches(true, 0, "http", 0, "http".length())) {
            throw field.error("expected a URL that starts with http:// or https://");
        }
        return !url.startsWithVariable() && LOOPBACK.matcher(start).find();
    }

    private void readHeaders() {
        Field given = values.take("headers", "http_headers");
        given.entries().forEach((name, value) -> {
            if (isUsable(name, given) && value.isPresent()) {
                put(name, values.parse(withPlainSpaces(name, EntryValues.text(value)), Set.of()), value);
            }
        });
        Field fromVariables = values.take("env_http_headers");
        fromVariables.entries().forEach((name, variable) -> {
            if (isUsable(name, fromVariables)) {
                put(name, EntryValues.variableNamedBy(variable), variable);
            }
        });
        Field token = values.take("bearer_token_env_var");
        if (token.isPresent()) {
            put(AUTHORIZATION, EntryValues.variableNamedBy(token).after("Bearer "), token);
        }
        Field literalToken = values.take("bearer_token");
        if (literalToken.isPresent()) {
            put(AUTHORIZATION, values.parse(literalToken).after("Bearer "), literalToken);
        }
    }

    /** A header that was pasted from a web page. */
    private String withPlainSpaces(String name, String value) {
        if (value.contains("\u00A0")) {
            values.note("a no-break space in the header " + name + " is now a plain one");
        }
        return value.replace('\u00A0', ' ').strip();
    }

    private boolean isUsable(String name, Field headers) {
        try {
            HttpFields.checkHeaderName(name, headers);
            return true;
        } catch (InvalidFieldException e) {
            values.note("a header is dropped (" + e.getMessage() + ")");
            return false;
        }
    }

    private void put(String name, Template value, Field place) {
        HttpFields.headerValue(value.sample(), place);
        if (headers.put(name, value) != null) {
            values.note("the header " + name + " is given twice, and the last one counts");
        }
    }

    /** The gateway takes credentials only in headers, which is how a host sends these too. */
    private Template withoutUser(Template url, Field field) {
        Matcher user = USER.matcher(url.sample());
        if (!user.find()) {
            return url;
        }
        Template bare = url.without(user.start(1), user.end(1));
        if (bare == null) {
            throw field.error("its user or password is a variable; send it in an Authorization header instead");
        }
        if (headers.containsKey(AUTHORIZATION)) {
            values.note("the URL's user and password are dropped, as it has an Authorization header too");
            return bare;
        }
        String credentials = user.group(1).substring(0, user.group(1).length() - 1);
        byte[] pair = percentDecoded(credentials.contains(":") ? credentials : credentials + ":");
        headers.put(AUTHORIZATION, Template.of("Basic " + Base64.getEncoder().encodeToString(pair)));
        values.note("the URL's user and password are now an Authorization header");
        return bare;
    }

    /** No client sends a fragment. */
    private static Template withoutFragment(Template url) {
        int start = url.sample().indexOf('#');
        return start < 0
                ? url
                : Objects.requireNonNullElse(url.without(start, url.sample().length()), url);
    }

    private static byte[] percentDecoded(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (Matcher next = ESCAPE_OR_CHARACTER.matcher(text); next.find(); ) {
            bytes.writeBytes(
                    next.group(1) == null
                            ? next.group().getBytes(StandardCharsets.UTF_8)
                            : HexFormat.of().parseHex(next.group(1)));
        }
        return bytes.toByteArray();
    }
}
