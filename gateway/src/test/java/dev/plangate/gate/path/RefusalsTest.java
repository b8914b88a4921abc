package dev.plangate.gate.path;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.testing.LocalHost;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What the gate refuses whatever the policy says, and that a refused request keeps nothing. */
class RefusalsTest extends PathCase {
    private static final int REPEATS = 6;
    private static final int LARGE = 20_000;

    @Test
    void observeWaivesNeitherUnreadableFactsNorTheGatewaysOwnFiles() {
        premises.reload("mode: enforce", "mode: observe");
        LocalHost host = stateless("ann");

        assertUnreadable(call(host, "shop__open", "~root/a"), "path_denied");
        assertUnreadable(call(host, "shop__mail", "nobody@"), "egress_denied");
        assertUnreadable(ask(host, "resources/read", "{uri: 'plangate://shop/file:///srv/../a'}"), "path_denied");
        assertRefused(call(host, "shop__open", premises.folder + "/state/x"), "path_denied");
        assertRefused(
                ask(host, "resources/read", "{uri: 'plangate://shop/file://" + premises.folder + "/state/x'}"),
                "path_denied");
        assertNothingSent();

        assertDone(call(host, "shop__open", "./~root/a"));
        assertDone(call(host, "shop__mail", "nobody@evil.test"));
        assertDone(ask(host, "resources/read", "{uri: 'plangate://shop/file:///srv/a'}"));
        assertSaw(shop, "[{}, {}, {}]");
    }

    @Test
    void aRequestThatABudgetRefusesAtTheCommitGivesItsConnectionBack() {
        LocalHost host = stateless("dan");
        shop.then(text("a".repeat(1100)));
        call(host, "shop__read", "a");

        assertKeepsNoConnection(() -> call(host, "shop__read", "a"), "budget_exceeded");
        assertKeepsNoConnection(
                () -> ask(host, "resources/read", "{uri: 'plangate://shop/doc://open/a'}"), "budget_exceeded");
        assertSaw(shop, "[{}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ann | shop__absent | 'a'           | tool_unknown
            ann | shop__hidden | 'a'           | not_granted
            ann | shop__write  | 1             | arguments_invalid
            ann | shop__mail   | 'nobody@'     | egress_denied
            ann | shop__mail   | 'a@evil.test' | egress_denied
            cat | shop__write  | 'a'           | plan_required
            ann | shop__remove | 'a'           | approval_required
            """)
    void aCallThatDoesNotRunGivesItsBodyBack(String agent, String tool, String item, String code) {
        LocalHost host = stateless(agent);

        JsonNode response = ask(
                host,
                "tools/call",
                "{name: '%s', arguments: {item: %s, note: '%s'}}".formatted(tool, item, "n".repeat(LARGE)));

        assertThat(decisionIn(response).at("/reasons/0/code").asString()).isEqualTo(code);
        // The gateway finishes with one request before it reads the connection's next.
        host.ping();
        assertThat(premises.gateway.metric("plangate_buffered_bytes")).isLessThan(LARGE);
        assertNothingSent();
    }

    private void assertUnreadable(JsonNode response, String code) {
        assertRefused(response, code);
        assertRecorded("{reasons: [{rule: 'unreadable'}]}");
    }

    /** A line that is kept makes the next request open a connection. The server's own stream may open one meanwhile. */
    private void assertKeepsNoConnection(Supplier<JsonNode> request, String code) {
        int before = shop.connections();
        for (int i = 0; i < REPEATS; i++) {
            assertRefused(request.get(), code);
        }
        assertThat(shop.connections() - before).isLessThan(REPEATS - 1);
    }
}
