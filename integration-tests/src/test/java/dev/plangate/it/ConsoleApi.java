package dev.plangate.it;

import java.net.URI;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The console's API, used with one key. Bodies are in {@link Literals}' JSON. */
public record ConsoleApi(URI base, String key) {
    public Response get(String path) {
        return Request.get(base.resolve("/api/v1" + path)).bearer(key).send();
    }

    public Response post(String path, String body) {
        return Request.post(base.resolve("/api/v1" + path), Literals.json(body).toString())
                .bearer(key)
                .send();
    }

    /** The kind is {@code call} or {@code tool}. */
    public List<JsonNode> waiting(String kind) {
        return get("/approvals")
                .expect(200)
                .json()
                .required("items")
                .valueStream()
                .filter(item -> item.required("kind").stringValue().equals(kind))
                .toList();
    }

    /** Waits for an item that shows this text anywhere, and gives its id. */
    public String awaitItem(String kind, String text) {
        return Patience.until(
                        () -> waiting(kind).stream()
                                .filter(item -> item.toString().contains(text))
                                .toList(),
                        found -> !found.isEmpty())
                .get(0)
                .required("id")
                .stringValue();
    }

    public Response tryAnswer(String id, String answer) {
        return post("/approvals/" + id, "{answer: '%s'}".formatted(answer));
    }

    public void answer(String id, String answer) {
        tryAnswer(id, answer).expect(200);
    }
}
