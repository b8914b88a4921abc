package dev.plangate.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** Sends requests with a fixed set of headers, and follows no redirect. */
record Visitor(URI base, Map<String, String> headers) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Reply(HttpResponse<String> response) {
        int status() {
            return response.statusCode();
        }

        Reply is(int status) {
            assertThat(status()).as(text()).isEqualTo(status);
            return this;
        }

        /** Checks the API's error, and gives its message. */
        String fails(int status, String code) {
            assertThat(is(status).json().path("error").asString()).isEqualTo(code);
            return json().path("message").asString();
        }

        String text() {
            return response.body();
        }

        JsonNode json() {
            return Json.parse(text());
        }

        String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }
    }

    Visitor with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Visitor(base, more);
    }

    Reply get(String path) {
        return start("GET", path, "").join();
    }

    Reply post(String path, String body) {
        return start("POST", path, body).join();
    }

    CompletableFuture<Reply> start(String method, String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(Duration.ofSeconds(20))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        headers.forEach(request::header);
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(Reply::new);
    }

    Reply answer(String id, String answer) {
        return post("/api/v1/approvals/" + id, "{\"answer\": \"" + answer + "\"}");
    }

    List<String> waitingIds() {
        return get("/api/v1/approvals?view=ids").is(200).json().findValuesAsString("id");
    }

    String csrfToken() {
        String marker = "name=\"csrf\" value=\"";
        String page = get("/").is(200).text();
        int start = page.indexOf(marker) + marker.length();
        return page.substring(start, page.indexOf('"', start));
    }
}
