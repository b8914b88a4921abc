package dev.plangate.approval.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.approval.Arrival;
import dev.plangate.approval.ItemKind;
import dev.plangate.config.WebhookSettings;
import dev.plangate.http.RetryAfter;
import dev.plangate.store.RunRef;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class NewsTest {
    private static final Instant NOW = Instant.parse("2026-03-02T12:00:00Z");

    @Test
    void aFloodIsCountedAndHidesNoOtherAgent() {
        News news = new News();
        for (int i = 0; i < 1_000; i++) {
            news.add(new Arrival("tool-" + i, ItemKind.TOOL, null));
            news.add(new Arrival("plan-" + i, ItemKind.PLAN, new RunRef("noisy", "<!channel>" + i)));
        }
        news.add(new Arrival("quiet", ItemKind.CALL, new RunRef("quiet", null)));

        JsonNode data = news.toJson(WebhookSettings.Format.JSON, "https://gate.example", NOW)
                .get("data");
        assertThat(data.get("count").intValue()).isEqualTo(2_001);
        assertThat(data.get("items")).hasSize(2 * News.MOST_OF_AN_AGENT + 1);
        assertThat(news.toJson(WebhookSettings.Format.SLACK, "https://gate.example", NOW)
                        .get("text")
                        .stringValue())
                .startsWith("Waiting for a person in plangate: 1 call, 1000 plans, 1000 tools.")
                .contains("<https://gate.example/approvals/quiet|Review the call>", "1990 more in the inbox")
                .doesNotContain("channel", "session");
    }

    @Test
    void retryAfterIsSecondsOrADateAndIsBounded() {
        Map.of(
                        "7", 7L,
                        "Mon, 02 Mar 2026 12:01:00 GMT", 60L,
                        "Mon, 02 Mar 2026 11:00:00 GMT", 0L,
                        "99999999999999999999999", 900L,
                        "-1", 0L,
                        "", 0L)
                .forEach((header, seconds) ->
                        assertThat(RetryAfter.of(header, NOW)).as(header).hasSeconds(seconds));
    }
}
