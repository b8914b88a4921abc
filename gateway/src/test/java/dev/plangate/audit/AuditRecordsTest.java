package dev.plangate.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.PlanRef;
import dev.plangate.store.TestClock;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class AuditRecordsTest {
    private final TestClock clock = new TestClock();
    private final AuditRecords records = new AuditRecords(clock);
    private final KeyedDigests digests = new KeyedDigests(SigningKey.generate());

    @Test
    void aDecisionHasThePublicFields() {
        AuditEntry entry = records.decision("builder", "nightly", "s1")
                .tool("files", "write_file")
                .pinned("d1", Consequence.ACT)
                .plan(new PlanRef("board", "p1"), "write")
                .approver("lead")
                .approval("a1")
                .policy("rev")
                .facts(Json.parse("{\"amounts\":[1.50,true,null]}"))
                .argumentsDigest("d2")
                .arguments(Json.object().put("path", "/srv"))
                .enforced(false)
                .build(Decision.APPROVE_ONCE, List.of(ReasonCode.APPROVAL_REQUIRED.because("Ask.")));
        assertThat(Json.parse(entry.body())).isEqualTo(Json.parse("""
                {"type": "decision", "id": "%s", "time": "2027-01-01T00:00:00.000Z", "agent": "builder", "run": "nightly",
                 "session": "s1", "server": "files", "tool": "write_file", "tool_digest": "d1", "consequence": "act",
                 "decision": "approve-once", "reasons": [{"code": "approval_required", "message": "Ask."}],
                 "enforced": false, "plan": "p1", "issuer": "board", "step": "write", "approver": "lead", "approval": "a1",
                 "policy": "rev", "facts": {"amounts": [1.50, true, null]}, "arguments_digest": "d2"}
                """.formatted(entry.id())));
        assertThat(entry.sync()).isFalse();
    }

    @Test
    void publicFieldsThatAreUnknownAreNull() {
        JsonNode json = Json.parse(records.decision("builder", null, null)
                .build(Decision.DENY, List.of())
                .body());
        assertThat(List.of("run", "session", "server", "tool", "consequence", "plan", "step", "approver", "policy"))
                .allMatch(name -> json.path(name).isNull());
    }

    @Test
    void outsideTextStaysOnOneAsciiLine() {
        String hostile = "a\n\"}\u2028\u202e\u00e9\ud83d\ude00\ud800";
        byte[] body = records.decision("builder", hostile, null)
                .facts(Json.object().put(hostile.substring(0, 9), hostile))
                .build(Decision.DENY, List.of())
                .body();
        assertThat(new String(body, StandardCharsets.ISO_8859_1)).matches("[ -~]+");
        assertThat(Json.parse(body).get("run").asString()).isEqualTo(hostile);
    }

    @Test
    void aHugeCallMakesABoundedRecordThatSaysSo() {
        String huge = "\u00e9".repeat(100_000);
        AuditEntry entry = records.decision("builder", huge, huge)
                .tool(huge, huge)
                .pinned("d", Consequence.DELETE)
                .facts(Json.object().set("paths", Json.array(Collections.nCopies(100, huge))))
                .arguments(Json.object().set("paths", Json.array(Collections.nCopies(100, huge))))
                .build(Decision.DENY, Collections.nCopies(5_000, ReasonCode.PATH_DENIED.because("No.")));
        JsonNode json = Json.parse(entry.body());
        assertThat(entry.body().length).isLessThan(512 * 1024);
        assertThat(json.get("shortened").asBoolean()).isTrue();
        assertThat(json.at("/reasons/0/code").asString()).isEqualTo("path_denied");
        assertThat(json.get("arguments").toString()).contains("more omitted");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"password\": \"hunter2\"}",
                "{\"a\": [{\"X-Api-Key\": \"hunter2\"}]}",
                "{\"clientSecret\": {\"inner\": \"hunter2\"}}",
                "{\"env\": [{\"name\": \"DB_PASSWORD\", \"value\": \"hunter2\"}]}",
                "{\"url\": \"postgres://app:hunter2@db/main\"}",
                "{\"url\": \"https://example.com/?a=1&access_token=hunter2\"}",
                "{\"header\": \"Authorization: Bearer hunter2hunter2\"}",
                "{\"command\": \"drop --password hunter2\"}",
                "{\"body\": \"{\\\"secret\\\": \\\"a hunter2\\\"}\"}",
                "{\"note\": \"use ghp_hunter2hunter2hunter2\"}",
                "{\"note\": \"use pgk_hunter2-hunter2-hunter2\"}",
                "{\"note\": \"eyJhbGciOiJFZERTQSJ9.hunter2.c2ln\"}",
                "{\"note\": \"-----BEGIN PRIVATE KEY-----\\nhunter2\"}",
                "{\"ghp_hunter2hunter2hunter2\": 1}"
            })
    void credentialsAreMasked(String arguments) {
        assertThat(kept(arguments).toString()).doesNotContain("hunter2").contains(Redaction.MASK);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"key\": \"reports/2026.csv\", \"bucket\": \"archive\"}",
                "{\"token_id\": \"t-17\", \"max_tokens\": 5, \"secret_name\": \"old\", \"author\": \"lead\"}",
                "{\"amount\": 12.50, \"reset_password\": true}",
                "{\"env\": [{\"name\": \"REGION\", \"value\": \"north\"}]}",
                "{\"url\": \"https://example.com/users/a@example.com?page=2\"}",
                "{\"path\": \"/srv/task-0123456789abcdef0123/passwords.txt\", \"note\": \"the bearer of this\"}"
            })
    void whatSaysWhatWasDoneIsKept(String arguments) {
        assertThat(kept(arguments)).isEqualTo(Json.parse(arguments));
    }

    @Test
    void aDigestCoversAllOfALargeValue() throws GeneralSecurityException {
        SigningKey key = SigningKey.generate();
        String canonical = "{\"text\":\"" + "long ".repeat(20_000) + "\"}";
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key.keys().digests().calls(), "HmacSHA256"));

        assertThat(new KeyedDigests(key).of(Json.parse(canonical)))
                .isEqualTo(HexFormat.of().formatHex(mac.doFinal(canonical.getBytes(StandardCharsets.UTF_8))));
    }

    @Test
    void aDigestDependsOnTheValueAndTheKeyButNotOnOrder() {
        JsonNode value = Json.parse("{\"a\":1,\"b\":2}");
        assertThat(digests.of(value))
                .isEqualTo(digests.of(Json.parse("{\"b\":2,\"a\":1}")))
                .isNotEqualTo(digests.of(Json.parse("{\"a\":1,\"b\":3}")))
                .isNotEqualTo(new KeyedDigests(SigningKey.generate()).of(value));
    }

    @Test
    void eachPartOfACallKeyCounts() {
        assertThat(digests.callKey("a", "b", "c", "d", "e")).isEqualTo(digests.callKey("a", "b", "c", "d", "e"));
        assertThat(List.of(
                        digests.callKey("a", "b", "c", "d", "e"),
                        digests.callKey("x", "b", "c", "d", "e"),
                        digests.callKey("a", "x", "c", "d", "e"),
                        digests.callKey("a", "b", "x", "d", "e"),
                        digests.callKey("a", "b", "c", "x", "e"),
                        digests.callKey("a", "b", "c", "d", "x"),
                        digests.callKey("ab", "", "c", "d", "e"),
                        digests.callKey("ab", null, "c", "d", "e")))
                .doesNotHaveDuplicates();
    }

    @Test
    void idsSortByTimeAndDoNotRepeat() {
        assertThat(IntStream.range(0, 2_000)
                        .mapToObj(i -> RecordIds.next(clock.millis() + i))
                        .toList())
                .isSorted();
        assertThat(Stream.generate(() -> RecordIds.next(0))
                        .limit(10_000)
                        .distinct()
                        .count())
                .isEqualTo(10_000);
    }

    private JsonNode kept(String arguments) {
        AuditEntry entry = records.decision("builder", null, null)
                .pinned("d", Consequence.SPEND)
                .arguments(Json.parse(arguments))
                .build(Decision.ALLOW, List.of());
        assertThat(entry.sync()).isTrue();
        return Json.parse(entry.body()).get("arguments");
    }
}
