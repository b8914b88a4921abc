package dev.plangate.console;

import dev.plangate.document.Json;
import dev.plangate.io.Body;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The body of a request to the API. */
final class JsonBody {
    private JsonBody() {}

    /** Throws a {@link Problem} that says to send {@code example}. */
    static JsonNode parse(Body body, String example) {
        try {
            return Json.parse(body.text());
        } catch (JacksonException e) {
            throw Problem.badRequest("The body is not well-formed JSON, or repeats a key. Send " + example + ".");
        }
    }
}
