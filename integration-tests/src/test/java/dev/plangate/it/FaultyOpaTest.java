package dev.plangate.it;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.http.Fault;
import java.net.URI;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** WireMock as a slow, broken and lying OPA server. The path in a call chooses the reply. */
class FaultyOpaTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String ALLOW = "{\"result\":{\"outcome\":\"allow\",\"grant\":0}}";

    private static MockPeer opa;
    private static RecordingServer server;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        opa = stage.own(new MockPeer());
        opa.on("", okJson(ALLOW));
        Request.post(URI.create(opa.url("/warm-up")), "{}").send().expect(200);
        server = stage.httpServer("look");
        gateway = stage.gateway("""
                servers:
                  notes: {%s, attach: first_use, tools: {look: {consequence: read, arguments: {path: read_path}}}}
                policy:
                  opa: {url: '%s', timeout: 3s}
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['notes/*'], paths: {read: ['/srv/**']}}]
                """.formatted(server.transport(), opa.url("")));
    }

    static Stream<Named<ResponseDefinitionBuilder>> faults() {
        return Stream.of(
                named("too slow", okJson(ALLOW).withFixedDelay(5000)),
                named("reset", aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER)),
                named("a broken chunk", aResponse().withFault(Fault.MALFORMED_RESPONSE_CHUNK)),
                named("no HTTP", aResponse().withFault(Fault.RANDOM_DATA_THEN_CLOSE)),
                named("500 that allows", okJson(ALLOW).withStatus(500)),
                named("a redirect", okJson(ALLOW).withStatus(307).withHeader("Location", opa.url("/elsewhere"))),
                named("cut JSON", okJson(ALLOW.substring(0, ALLOW.length() - 1))),
                named("garbage", okJson("allow")),
                named("undefined", okJson("{}")),
                named("a bare true", okJson("{\"result\":true}")),
                named("an unknown outcome", okJson(ALLOW.replace("allow", "permit"))),
                named("two outcomes", okJson(ALLOW.replace("\"outcome\"", "\"outcome\":\"deny\",\"outcome\""))),
                named("a grant that is not there", okJson(ALLOW.replace("0", "7"))),
                named("no grant", okJson("{\"result\":{\"outcome\":\"allow\"}}")));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultOfThePolicyServerDenies(ResponseDefinitionBuilder fault) {
        Host host = gateway.host("builder");
        String path = "/srv/" + UUID.randomUUID();
        opa.on(path, fault);

        host.call("notes__look", "{tag: 'faulty', path: '%s'}".formatted(path)).assertDenied("policy_error");
        host.call("notes__look", "{tag: 'twin', path: '/srv/twin'}").assertRan();

        assertThat(server.tags()).containsExactly("twin");
    }

    @Test
    void aPolicyThatAllowsEverythingCannotOpenWhatJavaGuards() {
        Host host = gateway.host("builder");

        host.withPlan("void").call("notes__look", "{tag: 'bad token'}").assertDenied("plan_invalid");
        host.call("notes__look", "{tag: 'own file', path: '%s'}".formatted(gateway.file("plangate.yaml")))
                .assertDenied("path_denied");
        host.call("notes__look", "{tag: 'only Rego would object', path: '/etc/hostname'}")
                .assertRan();

        assertThat(server.tags()).containsExactly("only Rego would object");
    }
}
