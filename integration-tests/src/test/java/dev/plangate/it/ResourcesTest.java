package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Resources, templates, subscriptions, prompts and completion, each under its grant. */
class ResourcesTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final int REFUSED = -31001;
    private static final String UPDATED = "notifications/resources/updated";

    private static Fleet fleet;
    private static RecordingServer files;
    private static Path docs;
    private static Gateway gateway;

    @BeforeAll
    static void start() throws IOException {
        fleet = new Fleet(stage, """
                {resources: [{uri: 'demo://same', name: 'same'}, {uri: 'demo://SERVER/open', name: 'open', acme: 1},
                             {uri: 'demo://SERVER/secret', name: 'secret'}],
                 resourceTemplates: [{uriTemplate: 'demo://SERVER/items/{id}', name: 'item'},
                                     {uriTemplate: 'demo://SERVER/secrets/{id}', name: 'secrets'}],
                 prompts: [{name: 'brief'}, {name: 'with space'}, {name: 'secret'}]}""", "look");
        docs = stage.folder("docs");
        Path outside = Disk.write(stage.folder("outside").resolve("b.txt"), "");
        Files.createSymbolicLink(docs.resolve("link"), outside);
        files = stage.scriptedServer(
                Dialect.SESSIONS_STDIO,
                "{resources: [{uri: 'file://%s/a.txt'}, {uri: 'file://%1$s/.env'}, {uri: 'file://%s'}]}"
                        .formatted(docs, outside));
        String granted = Stream.of(Dialect.values())
                .map(dialect -> "'%1$s/demo://%1$s/open', '%1$s/demo://%1$s/items/*'".formatted(dialect.server()))
                .collect(Collectors.joining(", "));
        gateway = stage.gateway(
                """
                servers: {%s, files: {%s}}
                policy:
                  plans: optional
                  deny: {paths: ['**/.env']}
                  grants:
                    - to: ['agent:builder']
                      tools: ['*/*']
                      resources: ['*/demo://same', 'files/*', %s]
                      prompts: ['*/brief', '*/with space']
                      paths: {read: ['%s/**']}
                    - {to: ['agent:tester'], resources: ['*/*'], prompts: ['*/*'], paths: {read: ['/**']}}
                    - {to: ['agent:guest'], tools: ['*/*']}
                """.formatted(fleet.entries("tools: {look: {consequence: read}}"), files.transport(), granted, docs));
    }

    @ParameterizedTest
    @EnumSource
    void listsShowOnlyWhatIsGranted(Era era) {
        Host host = gateway.host(era, "builder");

        assertThat(listed(host, "resources/list", "resources", "/uri"))
                .contains("demo://sse-http/open", "demo://stateless-stdio/open", "file://" + docs + "/a.txt")
                .hasSize(2 * Dialect.values().length + 1);
        assertThat(listed(host, "resources/list", "resources", "/acme")).contains("1");
        assertThat(listed(host, "resources/templates/list", "resourceTemplates", "/name"))
                .containsOnly("item")
                .hasSize(Dialect.values().length);
        assertThat(listed(host, "prompts/list", "prompts", "/name"))
                .hasSize(2 * Dialect.values().length)
                .noneMatch(name -> name.contains("secret"));
        assertThat(listed(gateway.host(era, "tester"), "prompts/list", "prompts", "/name"))
                .contains("sse-http__secret");
        assertThat(listed(gateway.host(era, "guest"), "resources/list", "resources", "/uri"))
                .isEmpty();
        assertThat(listed(gateway.host(era, "guest"), "prompts/list", "prompts", "/name"))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void aResourceIsReadFromTheServerThatListsItOrItsTemplate(Era era, Dialect dialect) {
        Host host = gateway.host(era, "builder");
        String base = "demo://" + dialect.server();

        read(host, "plangate://%s/%s/secret".formatted(dialect.server(), base)).assertError(REFUSED);
        assertThat(read(host, base + "/secrets/7").ran()).isFalse();
        assertThat(read(gateway.host(era, "guest"), base + "/open").ran()).isFalse();
        read(host, base + "/items/7").assertRan();
        JsonNode result = read(host, base + "/open").assertRan().result();
        read(host, base + "/items/missing").assertError(era == Era.STATELESS ? -32602 : -32002);

        assertThat(result.at("/contents/0/text").asString()).isEqualTo("the contents");
        assertThat(result.path("cacheScope").asString("")).isEqualTo(era == Era.STATELESS ? "private" : "");
        for (Dialect each : Dialect.values()) {
            assertThat(reads(fleet.get(each)))
                    .isEqualTo(
                            each == dialect
                                    ? List.of(base + "/items/7", base + "/open", base + "/items/missing")
                                    : List.of());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aUriThatSeveralServersListIsReadFromEach(Era era) {
        Host host = gateway.host(era, "builder");

        listed(host, "resources/list", "resources", "/uri").stream()
                .filter(uri -> uri.endsWith("demo://same"))
                .forEach(uri -> read(host, uri).assertRan());

        for (Dialect dialect : Dialect.values()) {
            assertThat(reads(fleet.get(dialect))).containsExactly("demo://same");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/../b.txt", "/%2e%2e/b.txt", "/.env", "/%2Eenv", "/link", "-other/a.txt"})
    void aFileUriObeysThePaths(String rest) {
        Host host = gateway.host("builder", "/mcp/files");

        read(host, "file://" + docs + rest).assertError(REFUSED);
        host.request("resources/subscribe", "{uri: 'file://%s'}".formatted(docs + rest))
                .assertError(REFUSED);
        read(host, "file://" + docs + "/a.txt").assertRan();

        assertThat(reads(files)).containsExactly("file://" + docs + "/a.txt");
        assertThat(files.received("resources/subscribe")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plangate.yaml", "state/signing.pem"})
    void theGatewaysOwnFilesAreRefusedUnderAnyGrant(String name) {
        Host host = gateway.host("tester", "/mcp/files");
        String twin = "file://" + gateway.file("notes.txt");

        JsonNode error = read(host, "file://" + gateway.file(name)).assertError(REFUSED);
        read(host, twin).assertRan();

        assertThat(error.at("/data/reasons/0/code").asString()).isEqualTo("path_denied");
        assertThat(reads(files)).containsExactly(twin);
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void promptsAndTheirCompletionsGoToTheirOwnServerUnderTheirOwnName(Era era, Dialect dialect) {
        Host host = gateway.host(era, "builder");
        String complete = "{ref: {type: '%s', %s: '%s'}, argument: {name: 'id', value: ''}}";
        String base = "demo://" + dialect.server();

        host.request("prompts/get", "{name: '%s'}".formatted(dialect.named("secret")))
                .assertError(REFUSED);
        host.request("completion/complete", complete.formatted("ref/prompt", "name", dialect.named("secret")))
                .assertError(REFUSED);
        host.request(
                        "completion/complete",
                        complete.formatted(
                                "ref/resource",
                                "uri",
                                "plangate://%s/%s/secrets/{id}".formatted(dialect.server(), base)))
                .assertError(REFUSED);
        for (String name : listed(host, "prompts/list", "prompts", "/name")) {
            if (name.startsWith(dialect.named(""))) {
                host.request("prompts/get", "{name: '%s'}".formatted(name)).assertRan();
                host.request("completion/complete", complete.formatted("ref/prompt", "name", name))
                        .assertRan();
            }
        }
        host.request("completion/complete", complete.formatted("ref/resource", "uri", base + "/items/{id}"))
                .assertRan();

        RecordingServer server = fleet.get(dialect);
        assertThat(each(server.received("prompts/get"), "/params/name")).containsExactly("brief", "with space");
        assertThat(each(server.received("completion/complete"), "/params/ref/name"))
                .containsExactly("brief", "with space", "");
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void updatesReachOnlyTheSubscriberAndOutlastARestartOfTheServer(Era era, Dialect dialect) throws IOException {
        RecordingServer server = fleet.get(dialect);
        String uri = "demo://%s/items/%s".formatted(dialect.server(), era);
        String secret = "plangate://%s/demo://%1$s/secret".formatted(dialect.server());
        Host host = gateway.host(era, "builder");
        try (Exchange subscriber = host.watch(uri, secret);
                Exchange bystander = gateway.host(era, "builder").watch()) {
            awaitUpdate(host, dialect, subscriber, uri, "before");

            if (dialect.isHttp()) {
                server.close();
                server.listen();
            } else {
                host.call(dialect.named("look"), "{then: {crash: true}}").assertFaultAfterForwarding("outcome_unknown");
            }
            Patience.until(
                    () -> each(server.noted("subscribed"), ""), uris -> uris.lastIndexOf(uri) > uris.indexOf(uri));

            awaitUpdate(host, dialect, subscriber, uri, "after");
            assertThat(each(server.noted("subscribed"), "")).noneMatch(subscribed -> subscribed.contains("secret"));
            assertThat(bystander.soFar().notifications(UPDATED)).isEmpty();
            int hangUps = server.noted("hungUpOn").size();
            if (era == Era.SESSIONS) {
                host.request("resources/unsubscribe", "{uri: '%s'}".formatted(uri))
                        .assertRan();
            } else {
                subscriber.hangUp();
            }
            Patience.eventually(() -> assertThat(
                            switch (dialect) {
                                case STATELESS_HTTP ->
                                    server.noted("hungUpOn").stream()
                                            .skip(hangUps)
                                            .toList();
                                case STATELESS_STDIO -> server.received("notifications/cancelled");
                                default -> server.received("resources/unsubscribe");
                            })
                    .isNotEmpty());
        }
    }

    /** The update is repeated, because the gateway opens its own stream to the server in the background. */
    private static void awaitUpdate(Host host, Dialect dialect, Exchange subscriber, String uri, String mark) {
        String update =
                "{then: {announce: [{method: '%s', params: {uri: '%s', mark: '%s'}}]}}".formatted(UPDATED, uri, mark);
        Patience.eventually(() -> {
            host.call(dialect.named("look"), update);
            assertThat(each(subscriber.soFar().notifications(UPDATED), "/params/mark"))
                    .contains(mark);
        });
        assertThat(each(subscriber.soFar().notifications(UPDATED), "/params/uri"))
                .containsOnly(uri);
    }

    private static Answer read(Host host, String uri) {
        return host.request("resources/read", "{uri: '%s'}".formatted(uri));
    }

    private static List<String> reads(RecordingServer server) {
        return each(server.received("resources/read"), "/params/uri");
    }

    private static List<String> listed(Host host, String method, String member, String pointer) {
        return each(host.request(method, "{}").result().required(member), pointer);
    }
}
