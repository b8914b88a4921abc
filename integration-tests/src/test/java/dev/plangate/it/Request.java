package dev.plangate.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** An HTTP request that is sent exactly as built, on a connection of its own, and never retried. */
public record Request(String method, URI url, Map<String, String> headers, String body) {
    public static Request get(URI url) {
        return new Request("GET", url, Map.of("host", url.getAuthority()), "");
    }

    public static Request post(URI url, String json) {
        return get(url).method("POST").with("Content-Type", "application/json").body(json);
    }

    public Request method(String other) {
        return new Request(other, url, headers, body);
    }

    public Request at(URI other) {
        return new Request(method, other, headers, body);
    }

    public Request body(String other) {
        return new Request(method, url, headers, other);
    }

    public Request with(String header, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(header.toLowerCase(Locale.ROOT), value);
        return new Request(method, url, more, body);
    }

    public Request without(String header) {
        Map<String, String> fewer = new LinkedHashMap<>(headers);
        fewer.remove(header.toLowerCase(Locale.ROOT));
        return new Request(method, url, fewer, body);
    }

    public Request bearer(String key) {
        return with("Authorization", "Bearer " + key);
    }

    public Response send() {
        return start().await();
    }

    public Exchange start() {
        return new Exchange(url, bytes());
    }

    /** States the body's length unless a header already says how it is framed. */
    public byte[] bytes() {
        StringBuilder text = new StringBuilder(method + " " + url.getRawPath());
        text.append(url.getRawQuery() == null ? "" : "?" + url.getRawQuery()).append(" HTTP/1.1\r\n");
        headers.forEach((name, value) -> text.append(name + ": " + value + "\r\n"));
        if (!headers.containsKey("content-length") && !headers.containsKey("transfer-encoding")) {
            text.append("content-length: " + body.getBytes(UTF_8).length + "\r\n");
        }
        return text.append("\r\n").append(body).toString().getBytes(UTF_8);
    }
}
