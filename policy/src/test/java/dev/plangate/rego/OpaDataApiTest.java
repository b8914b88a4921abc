package dev.plangate.rego;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Policies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In the answers, {@code DENIAL} and {@code ASK} stand for lists of one well-formed reason. */
class OpaDataApiTest {
    private static final String ALLOW = "{'result': {'outcome': 'allow', 'grant': 1}}";

    @Test
    void readsEachOutcome() {
        assertThat(read("enforce", 200, ALLOW).isAllowed()).isTrue();
        assertThat(read("enforce", 200, "{'decision_id': 'a', 'result': {'outcome': 'deny', 'denials': DENIAL}}")
                        .denials())
                .containsExactly(new Reason("own_rule", null, "No.\\u001b", null, null));
        assertThat(read("enforce", 200, "{'result': {'outcome': 'ask', 'grant': 1, 'asks': ASK, 'session': true}}"))
                .matches(Verdict::needsPerson)
                .matches(Verdict::sessionOffered);
        assertThat(read("observe", 200, "{'result': {'outcome': 'allow', 'waived': DENIAL}}"))
                .matches(verdict -> verdict.isAllowed() && !verdict.enforced());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "<html>",
                "true",
                "[]",
                "{}",
                "{'result': null}",
                "{'result': true}",
                "{'result': 'allow'}",
                "{'result': {}}",
                "{'result': {'allow': true}}",
                "{'result': {'outcome': 'ALLOW', 'grant': 1}}",
                "{'result': {'outcome': 'allow'}}",
                "{'result': {'outcome': 'allow', 'grant': 0}}",
                "{'result': {'outcome': 'allow', 'grant': '1'}}",
                "{'result': {'outcome': 'allow', 'grant': 1.5}}",
                "{'result': {'outcome': 'allow', 'grant': 4294967297}}",
                "{'result': {'outcome': 'allow', 'grant': 1, 'denials': DENIAL}}",
                "{'result': {'outcome': 'allow', 'grant': 1, 'asks': ASK}}",
                "{'result': {'outcome': 'allow', 'grant': 1, 'allow': false}}",
                "{'result': {'outcome': 'allow', 'grant': 1, 'waived': DENIAL}}",
                "{'result': {'outcome': 'deny', 'outcome': 'allow', 'grant': 1}}",
                "{'result': {'outcome': 'allow', 'grant': 1}, 'code': 'internal_error'}",
                "{'result': {'outcome': 'allow', 'grant': 1}} {}",
                "{'result': {'outcome': 'deny'}}",
                "{'result': {'outcome': 'deny', 'denials': []}}",
                "{'result': {'outcome': 'deny', 'denials': ['no']}}",
                "{'result': {'outcome': 'deny', 'denials': [{'code': 'a'}]}}",
                "{'result': {'outcome': 'deny', 'denials': [{'code': '<a>', 'message': 'No.'}]}}",
                "{'result': {'outcome': 'deny', 'denials': [{'code': 'a', 'message': 'No.', 'rule': 1}]}}",
                "{'result': {'outcome': 'deny', 'denials': ASK}}",
                "{'result': {'outcome': 'ask', 'grant': 1, 'asks': [], 'session': true}}",
                "{'result': {'outcome': 'ask', 'grant': 1, 'asks': DENIAL, 'session': true}}",
                "{'result': {'outcome': 'ask', 'grant': 1, 'asks': ASK}}",
                "{'result': {'outcome': 'ask', 'asks': ASK, 'session': true}}",
                "{'result': {'outcome': 'ask', 'grant': 1, 'asks': ASK, 'session': true, 'denials': DENIAL}}"
            })
    void anythingElseIsAnError(String answer) {
        assertThatThrownBy(() -> read("enforce", 200, answer)).isInstanceOf(PolicyException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'result': {'outcome': 'allow'}}",
                "{'result': {'outcome': 'ask', 'grant': 1, 'asks': ASK, 'session': true}}"
            })
    void observingWaivesNoMalformedAnswer(String answer) {
        assertThatThrownBy(() -> read("observe", 200, answer)).isInstanceOf(PolicyException.class);
    }

    @Test
    void anAllowWithAnErrorStatusIsAnError() {
        assertThatThrownBy(() -> read("enforce", 500, ALLOW))
                .isInstanceOf(PolicyException.class)
                .hasMessageContaining("500");
    }

    private static Verdict read(String mode, int status, String answer) {
        Tool tool = Tools.named("look");
        PolicyInput input = PolicyInput.of(
                Policies.rules("{mode: " + mode + ", grants: [{to: 'agent:other', tools: '*'}, {to: '*', tools: '*'}]}")
                        .access(Policies.BUILDER, tool),
                Call.of(tool, Json.object(), PathContext.REMOTE),
                null,
                Tools.DIGEST);
        String json = answer.replace("DENIAL", "[{'code': 'own_rule', 'message': 'No.\\u001b'}]")
                .replace("ASK", "[{'code': 'approval_required', 'message': 'Ask.', 'rule': 'own'}]")
                .replace('\'', '"');
        return OpaDataApi.readResponse(input, status, json.getBytes(UTF_8));
    }
}
