package dev.plangate.console;

import dev.plangate.document.Json;
import dev.plangate.document.Resources;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * An answer that is yet to be written.
 *
 * @param content runs on a worker, because a queue can hold megabytes and handlers finish on the store's threads
 */
record Response(
        HttpResponseStatus status,
        String contentType,
        Map<String, String> headers,
        List<String> cookies,
        Supplier<byte[]> content) {
    static final String JSON = "application/json";

    Response(HttpResponseStatus status, String contentType, Map<String, String> headers, Supplier<byte[]> content) {
        this(status, contentType, headers, List.of(), content);
    }

    static Response json(Supplier<JsonNode> value) {
        return new Response(HttpResponseStatus.OK, JSON, Map.of(), () -> Json.bytes(value.get()));
    }

    static Response html(Supplier<String> page) {
        return new Response(
                HttpResponseStatus.OK,
                "text/html; charset=utf-8",
                Map.of(),
                () -> page.get().getBytes(StandardCharsets.UTF_8));
    }

    static Response redirect(String location) {
        return html(() -> "").with(HttpResponseStatus.SEE_OTHER).with("location", location);
    }

    /** A file that the jar holds beside this class. */
    static Response resource(String name, String contentType) {
        return new Response(HttpResponseStatus.OK, contentType, Map.of(), () -> Resources.bytes(Response.class, name));
    }

    Response with(HttpResponseStatus other) {
        return new Response(other, contentType, headers, cookies, content);
    }

    Response with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Response(status, contentType, more, cookies, content);
    }

    /** {@code cookie} is the value of one more {@code Set-Cookie} header. */
    Response withCookie(String cookie) {
        return new Response(
                status,
                contentType,
                headers,
                Stream.concat(cookies.stream(), Stream.of(cookie)).toList(),
                content);
    }
}
