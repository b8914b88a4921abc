package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** A JSON-RPC response, with an assertion for each shape that a verdict may take. */
public record Answer(JsonNode message) {
    public static final String DECISION = "dev.plangate/decision";

    public JsonNode result() {
        return message.path("result");
    }

    public JsonNode decision() {
        return result().path("_meta").path(DECISION);
    }

    public List<String> codes() {
        return each(decision().path("reasons"), "/code");
    }

    public String text() {
        return String.join("\n", each(result().path("content"), "/text"));
    }

    public boolean ran() {
        return result().isObject() && !result().path("isError").asBoolean(false);
    }

    public Answer assertRan() {
        assertThat(ran()).as("ran: %s", this).isTrue();
        return this;
    }

    /** Gives the reason that has this code. */
    public JsonNode assertDenied(String code) {
        assertThat(decision().path("decision").asString("")).as("%s", this).isEqualTo("deny");
        return assertExplains(code);
    }

    /** Gives the id of the approval. */
    public String assertPending() {
        assertThat(decision().path("decision").asString("")).as("%s", this).isEqualTo("pending");
        assertExplains("approval_required");
        return decision().required("approval").stringValue();
    }

    /** A fault after forwarding, which must never read as a denial. */
    public JsonNode assertFaultAfterForwarding(String code) {
        assertThat(decision().path("decision").asString("")).as("%s", this).isNotIn("deny", "pending");
        assertThat(text()).doesNotContainIgnoringCase("denied");
        return assertExplains(code);
    }

    /** Gives the error object. */
    public JsonNode assertError(int code) {
        assertThat(message.at("/error/code").asInt(0)).as("%s", this).isEqualTo(code);
        assertThat(message.at("/error/message").asString("")).isNotBlank();
        return message.get("error");
    }

    private JsonNode assertExplains(String code) {
        assertThat(codes()).as("%s", this).contains(code);
        assertThat(result().path("isError").asBoolean(false)).as("%s", this).isTrue();
        assertThat(result().has("structuredContent")).as("%s", this).isFalse();
        assertThat(decision().path("id").asString("")).as("%s", this).isNotBlank();
        assertThat(text()).isNotBlank();
        JsonNode reason = decision().get("reasons").get(codes().indexOf(code));
        assertThat(reason.path("message").asString("")).isNotBlank();
        return reason;
    }

    @Override
    public String toString() {
        String whole = message.toString();
        return whole.substring(0, Math.min(whole.length(), 2000));
    }
}
