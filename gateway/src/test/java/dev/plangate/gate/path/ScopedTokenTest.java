package dev.plangate.gate.path;

import static dev.plangate.gate.path.Shapes.assertShape;
import static dev.plangate.gate.path.Shapes.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.sun.net.httpserver.HttpServer;
import dev.plangate.document.Json;
import dev.plangate.testing.LocalHost;
import dev.plangate.testing.ScriptedServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** An access token's scopes narrow what its agent is granted. */
class ScopedTokenTest extends PathCase {
    private static final String RESOURCE = "{uri: 'plangate://shop/doc://open/a'}";

    private static ECKey key;
    private static HttpServer issuer;

    @BeforeAll
    static void publishKey() throws IOException, JOSEException {
        key = new ECKeyGenerator(Curve.P_256).keyID("only").generate();
        byte[] keys = new JWKSet(key).toString().getBytes(UTF_8);
        issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer.createContext("/keys", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, keys.length);
                exchange.getResponseBody().write(keys);
            }
        });
        issuer.start();
    }

    @AfterAll
    static void stopIssuer() {
        issuer.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"enforce", "observe"})
    void eachRequestNeedsItsServersScopeAtItsTier(String mode) throws JOSEException {
        trustIssuer(mode, "gateway");
        LocalHost narrow = scoped("lab:read", true);
        LocalHost reader = scoped("shop:read", true);

        assertBeyondToken(call(reader, "shop__write", "a"));
        assertBeyondToken(ask(reader, "acme/sync", "{}"));
        assertBeyondToken(call(narrow, "shop__read", "a"));
        assertBeyondToken(ask(narrow, "resources/read", RESOURCE));
        assertBeyondToken(ask(narrow, "prompts/get", "{name: 'shop__greet'}"));
        assertNothingSent();

        LocalHost actor = scoped("shop:act", true);
        assertDone(call(actor, "shop__write", "a"));
        assertDone(ask(actor, "acme/sync", "{}"));
        assertDone(call(reader, "shop__read", "a"));
        assertDone(ask(reader, "resources/read", RESOURCE));
        assertDone(ask(reader, "prompts/get", "{name: 'shop__greet'}"));
        assertThat(shop.requests()).hasSize(5);
    }

    @Test
    void aTaskNeedsTheScopesThatItsCallDid() throws JOSEException {
        trustIssuer("enforce", "gateway");
        LocalHost actor = scoped("shop:act", false);
        LocalHost reader = scoped("shop:read", false);
        String id = "{taskId: 'shop__" + run + "'}";
        shop.then(result("{task: {taskId: '" + run + "', status: 'working'}}"));
        assertShape(call(actor, "shop__write", "a", "task: {}"), "{result: {task: " + id + "}}");

        assertBeyondToken(ask(reader, "tasks/get", id));
        assertBeyondToken(ask(reader, "tasks/result", id));
        assertBeyondToken(ask(reader, "tasks/cancel", id));
        assertSaw(shop, "[{method: 'tools/call'}]");

        shop.then(result("{tasks: [{taskId: '" + run + "'}]}"));
        shop.then(result("{tasks: [{taskId: '" + run + "'}]}"));
        assertShape(ask(reader, "tasks/list", "{}"), "{result: {tasks: []}}");
        assertShape(ask(actor, "tasks/list", "{}"), "{result: {tasks: [" + id + "]}}");
        assertDone(ask(actor, "tasks/result", id));
    }

    @Test
    void aTokenThatAReloadRejectsStopsACallThatWasWaitingForItsServer() throws JOSEException {
        trustIssuer("enforce", "gateway");
        ScriptedServer.Pause handshake = shop.pauseHandshake();
        LocalHost.Exchange waiting = begin(scoped("shop:act", true), "shop__write", "a", "");
        ScriptedServer.await(handshake.reached());

        trustIssuer("enforce", "another");
        handshake.over().complete(null);

        assertRefused(waiting.response(), "not_granted");
        assertRecorded("{reasons: [{message: '~access token that this request came with'}]}");
        assertNothingSent();
    }

    private void assertBeyondToken(JsonNode response) {
        assertRefused(response, "scope_denied");
        assertRecorded("{reasons: [{rule: 'token.scopes'}]}");
    }

    private static String issuerId() {
        return "http://127.0.0.1:" + issuer.getAddress().getPort();
    }

    private static void trustIssuer(String mode, String audience) {
        String oidc =
                "oidc: {resource: 'https://gateway.example', issuers: {corp: {issuer: 'ID', jwks: 'ID/keys', audience: [AUD]}}}\n"
                        .replace("ID", issuerId())
                        .replace("AUD", audience);
        premises.reload(
                "servers:\n", oidc + "servers:\n", "agent:ann", "group:corp:eng", "mode: enforce", "mode: " + mode);
    }

    /** All of a test's hosts are one agent. */
    private LocalHost scoped(String scope, boolean stateless) throws JOSEException {
        JsonNode claims = json("{aud: 'gateway', groups: ['eng']}")
                .put("iss", issuerId())
                .put("sub", run)
                .put("scope", scope)
                .put("exp", Instant.now().plusSeconds(3600).getEpochSecond());
        JWSObject token = new JWSObject(
                new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(),
                new Payload(Json.bytes(claims)));
        token.sign(new ECDSASigner(key));
        return bearing(token.serialize(), stateless, "/mcp", CAPABLE);
    }
}
