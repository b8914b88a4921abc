package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Servers whose pages, names and addresses break other gateways. */
class OddServersTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String LONG = "a".repeat(69);

    private static RecordingServer elsewhere;
    private static final Map<String, RecordingServer> servers = new LinkedHashMap<>();
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        elsewhere = stage.scriptedServer(Dialect.SESSIONS_HTTP, "{}", "look");
        add("paged", Dialect.SESSIONS_STDIO, "{pages: {start: [['a'], 'next'], next: [['b'], ''], '': [['c']]}}");
        add("looping", Dialect.SESSIONS_STDIO, "{pages: {start: [['a'], 'next'], next: [['b'], 'next']}}");
        add("restarting", Dialect.SESSIONS_STDIO, "{pages: {start: [['a', 'b'], ''], '': [['a', 'b'], 'more']}}");
        add("ending", Dialect.STATELESS_HTTP, "{pages: {start: [['a', 'b'], '']}}");
        add("names", Dialect.SESSIONS_STDIO, "{}", LONG + "1", LONG + "2", "with space", "with_space", "look");
        add("moved", Dialect.SESSIONS_HTTP, "{redirect: '/new/'}", "look");
        add("moved-stateless", Dialect.STATELESS_HTTP, "{redirect: '/new/'}", "look");
        add("moved-sse", Dialect.SSE_HTTP, "{redirect: '/new/'}", "look");
        add("query", Dialect.SSE_HTTP, "{endpoint: ''}", "look");
        add("left", Dialect.SESSIONS_HTTP, "{redirect: '%s'}".formatted(elsewhere.url()), "look");
        add("left-sse", Dialect.SSE_HTTP, "{redirect: '%s'}".formatted(elsewhere.url()), "look");
        add("pointing", Dialect.SSE_HTTP, "{endpoint: '%s'}".formatted(elsewhere.url()), "look");
        String entries = servers.entrySet().stream()
                .map(server -> "%s: {%s, attach: first_use, tools: {'*': {consequence: read}}%s}"
                        .formatted(
                                server.getKey(),
                                server.getValue().transport(),
                                server.getKey().endsWith("-sse") ? ", protocol: sse" : ""))
                .collect(Collectors.joining(", "));
        gateway = stage.gateway("""
                servers: {%s}
                policy:
                  plans: optional
                  grants: [{to: ['*'], tools: ['*/*']}]
                """.formatted(entries));
    }

    private static void add(String name, Dialect dialect, String script, String... tools) {
        servers.put(name, stage.scriptedServer(dialect, script, tools));
    }

    @ParameterizedTest
    @CsvSource({"paged, a b c", "looping, a b", "restarting, a b", "ending, a b"})
    void pagesAreReadUntilTheyEndOrRepeat(String server, String tools) {
        assertThat(toolsOf(server))
                .map(name -> name.substring(server.length() + 2))
                .containsExactly(tools.split(" "));
    }

    @ParameterizedTest
    @EnumSource
    void everyNameFitsAHostAndLeadsToItsOwnTool(Era era) {
        Host host = gateway.host(era, "builder");
        List<String> listed = toolsOf("names");
        assertThat(listed).doesNotHaveDuplicates().allMatch(name -> name.matches("[A-Za-z0-9_-]{1,52}"));

        listed.forEach(name -> host.call(name, "{}").assertRan());
        host.call("moved__look", "{}").assertRan();

        assertThat(each(servers.get("names").calls(), "/params/name"))
                .containsExactly(LONG + "1", LONG + "2", "with space", "with_space", "look");
        assertThat(each(servers.get("moved").calls(), "/params/name")).containsExactly("look");
    }

    @ParameterizedTest
    @CsvSource({"/mcp/, names__look", "/mcp/names/, look"})
    void aTrailingSlashIsServedWithoutARedirect(String path, String tool) {
        gateway.host("builder", path).call(tool, "{}").assertRan();
    }

    @ParameterizedTest
    @CsvSource({"moved, /new/", "moved-stateless, /new/", "moved-sse, /messages?", "query, /mcp?"})
    void aServerMayNameAnotherPathOfItsOwnOrigin(String server, String path) {
        gateway.host("builder").call(server + "__look", "{tag: 'moved'}").assertRan();

        assertThat(servers.get(server).tags()).containsExactly("moved");
        assertThat(servers.get(server).entryOf("moved").path("url").asString()).startsWith(path);
    }

    @ParameterizedTest
    @ValueSource(strings = {"left", "left-sse", "pointing"})
    void anotherOriginGetsNothing(String server) {
        JsonNode reason = gateway.host("builder").call(server + "__look", "{}").assertDenied("server_unavailable");

        assertThat(reason.path("message").asString()).contains("another origin");
        assertThat(elsewhere.wholeLog()).contains("started").doesNotContain("connections");
    }

    private static List<String> toolsOf(String server) {
        return gateway.host("builder").toolNames().stream()
                .filter(name -> name.startsWith(server + "__"))
                .toList();
    }
}
