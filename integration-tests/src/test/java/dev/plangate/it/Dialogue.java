package dev.plangate.it;

import static dev.plangate.it.Literals.json;
import static dev.plangate.it.Literals.object;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A request during which the host is asked things: on its stream in a session, and in rounds otherwise. */
final class Dialogue {
    static final String ELICIT = "{method: 'elicitation/create', params: {message: 'Which?', requestedSchema: {}}}";
    static final String ACCEPT = "{action: 'accept', content: {choice: 'this one'}}";
    static final String CAPABLE = "{elicitation: {}, sampling: {}, roots: {listChanged: true}}";

    private final Host host;
    private final ObjectNode request;
    private Exchange exchange;
    private int answered;

    Dialogue(Host host, ObjectNode request) {
        this.host = host;
        this.request = request;
        this.exchange = host.post(request).start();
    }

    Dialogue(Host host, String tool, String arguments) {
        this(host, Host.callMessage(tool, arguments));
    }

    /** Waits for the next question, and gives its method and params. */
    JsonNode question() {
        if (host.isStateless()) {
            return interim().required("inputRequests").iterator().next();
        }
        Patience.until(() -> exchange.hasEnded() || questionsSoFar().size() > answered, ready -> ready);
        assertThat(questionsSoFar()).as("%s", exchange.soFar()).hasSizeGreaterThan(answered);
        return questionsSoFar().get(answered);
    }

    Dialogue answer(String result) {
        if (host.isStateless()) {
            exchange = host.post(nextRound(result)).start();
        } else {
            ObjectNode response = object("{jsonrpc: '2.0', result: %s}".formatted(result));
            host.post(response.set("id", question().get("id"))).send().expect(202);
            answered++;
        }
        return this;
    }

    /** The request with which a stateless host would give this answer. */
    ObjectNode nextRound(String result) {
        JsonNode interim = interim();
        ObjectNode next = Host.message(
                request.required("method").stringValue(),
                request.required("params").toString());
        next.withObject("/params")
                .set("requestState", interim.required("requestState"))
                .putObject("inputResponses")
                .set(
                        interim.required("inputRequests")
                                .propertyNames()
                                .iterator()
                                .next(),
                        json(result));
        return next;
    }

    /** The last answer, once it is known that the host was asked nothing more. */
    Answer end() {
        Answer last = exchange.await().answer();
        assertThat(questionsSoFar()).hasSize(answered);
        assertThat(last.result().has("inputRequests")).as("%s", last).isFalse();
        return last;
    }

    List<JsonNode> questionsSoFar() {
        return exchange.soFar().messages().stream()
                .filter(message -> message.has("method") && message.has("id"))
                .toList();
    }

    private JsonNode interim() {
        Answer answer = exchange.await().answer();
        assertThat(answer.result().path("resultType").asString(""))
                .as("%s", answer)
                .isEqualTo("input_required");
        return answer.result();
    }
}
