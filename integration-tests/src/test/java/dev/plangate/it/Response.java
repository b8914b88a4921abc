package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An HTTP response, and the JSON-RPC messages that it holds as JSON or as events. */
public record Response(int status, Map<String, String> headers, String body) {
    public JsonNode json() {
        return Json.parse(body);
    }

    /** The same response, once its status is known to be this one. */
    public Response expect(int expected) {
        assertThat(status).as("%s", this).isEqualTo(expected);
        return this;
    }

    public List<JsonNode> messages() {
        List<String> texts = headers.getOrDefault("Content-Type", "").startsWith("text/event-stream")
                ? Disk.wholeLines(body).stream()
                        .filter(line -> line.startsWith("data:"))
                        .map(line -> line.substring("data:".length()))
                        .toList()
                : List.of(body);
        return texts.stream()
                .filter(text -> !text.isBlank())
                .map(Json::parse)
                .flatMap(part -> part.isArray() ? part.valueStream() : List.of(part).stream())
                .toList();
    }

    public List<JsonNode> notifications(String method) {
        return messages().stream()
                .filter(message -> message.path("method").asString("").equals(method))
                .toList();
    }

    public List<Answer> answers() {
        return messages().stream()
                .filter(message -> !message.has("method"))
                .map(Answer::new)
                .toList();
    }

    /** The one result or error. */
    public Answer answer() {
        assertThat(answers()).as("%s", this).hasSize(1);
        return answers().get(0);
    }

    @Override
    public String toString() {
        return status + " " + headers + " " + body.substring(0, Math.min(body.length(), 2000));
    }
}
