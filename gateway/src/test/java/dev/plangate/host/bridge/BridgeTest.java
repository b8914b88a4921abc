package dev.plangate.host.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plangate.host.bridge.ScriptedGateway.Arrival;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class BridgeTest {
    private static final int MAX_BYTES = 100_000;
    private static final String INITIALIZE = request(0, "initialize", "{'protocolVersion':'2025-11-25'}");
    private static final String INITIALIZED = "{'jsonrpc':'2.0','method':'notifications/initialized'}";
    private static final String WELCOME =
            "{'jsonrpc':'2.0','id':0,'result':{'protocolVersion':'2025-06-18','capabilities':{'tools':{}}}}";
    private static final String TOOLS_CHANGED = "{'jsonrpc':'2.0','method':'notifications/tools/list_changed'}";
    private static final String META = "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28'}";
    private static final String MARKED_TOOLS = "'tools':[{'name':'größe','inputSchema':{'properties':"
            + "{'region':{'type':'string','x-mcp-header':'Region'}}}}]";
    private static final String MARKED_CALL =
            request(2, "tools/call", "{'name':'größe','arguments':{'region':' eu '}," + META + "}");

    private ScriptedGateway gateway;
    private PipedHost host;

    @BeforeEach
    void start() throws IOException {
        gateway = new ScriptedGateway(null);
        connect(Duration.ofSeconds(20), List.of());
    }

    @AfterEach
    void stop() {
        host.close();
        gateway.close();
    }

    @Test
    void passesEveryByteButLineBreaks() throws Exception {
        shakeHands();
        String call = "{ 'x':1, 'id':'a b','method':'tools/call','params':{'n':0.10000000000000000001,'s':'\\u00e9é'},"
                + "'jsonrpc':'2.0'}";
        host.send(call);

        Arrival arrival = gateway.next();
        assertThat(arrival.body()).isEqualTo(call.replace('\'', '"'));
        assertThat(List.of("authorization", "mcp-session-id", "mcp-protocol-version"))
                .map(arrival::header)
                .containsExactly("Bearer key", "first", "2025-06-18");
        arrival.reply(200, "\uFEFF{'jsonrpc':'2.0',\r\n'id':'a b','y':[],'result':{'n':9007199254740993}}\n");
        assertThat(host.line()).isEqualTo("{'jsonrpc':'2.0',  'id':'a b','y':[],'result':{'n':9007199254740993}}");
    }

    @Test
    void carriesStreamsAndServersRequestsWhileOtherCallsPass() throws Exception {
        Arrival stream = shakeHands();
        host.send(call(1));
        Arrival slow = gateway.next().event("not JSON").event("{'jsonrpc':'2.0',\n'method':'notifications/progress'}");
        assertThat(host.line()).isEqualTo("{'jsonrpc':'2.0', 'method':'notifications/progress'}");

        host.send(call(2));
        gateway.next().reply(200, result(2));
        assertThat(host.line()).isEqualTo(result(2));
        stream.event(TOOLS_CHANGED);
        assertThat(host.line()).isEqualTo(TOOLS_CHANGED);

        slow.event(request(1, "elicitation/create", "{}"));
        assertThat(host.line()).contains("elicitation/create");
        host.send(result(1));
        expect(result(1)).reply(202, "");
        slow.event(result(1)).end();
        assertThat(host.line()).isEqualTo(result(1));
        host.assertQuiet();
    }

    @Test
    void nothingOvertakesTheHandshake() throws Exception {
        host.send(INITIALIZE + "\n\r\n" + INITIALIZED + "\r\n" + call(1));

        Arrival initialize = expect(INITIALIZE);
        gateway.assertQuiet();
        initialize.with("mcp-session-id", "first").reply(200, WELCOME);
        Arrival initialized = gateway.next();
        gateway.assertQuiet();
        initialized.reply(202, "");

        assertThat(expect(call(1)).header("mcp-session-id")).isEqualTo("first");
    }

    @Test
    void passesACancellationOnInASession() throws Exception {
        shakeHands();
        host.send(call(1));
        Arrival call = gateway.next().event("");
        host.send(cancel(1));

        expect(cancel(1)).reply(202, "");
        await().until(call::isClosedByPeer);
        host.assertQuiet();
    }

    @Test
    void renewsALostSessionOnceForAllCalls() throws Exception {
        Arrival stream = shakeHands();
        String subscribe = request(1, "resources/subscribe", "{'uri':'a:b'}");
        host.send(subscribe);
        gateway.next().reply(200, result(1));
        host.line();
        stream.event(request(9, "roots/list", "{}"));
        host.line();
        host.send(call(2) + "\n" + call(3));
        Arrival one = gateway.next();
        gateway.next().reply(404, "");
        one.reply(404, "");

        Arrival again = expect(INITIALIZE);
        assertThat(again.header("mcp-session-id")).isNull();
        again.with("mcp-session-id", "second").reply(200, WELCOME);
        expect(INITIALIZED).reply(202, "");
        expect(subscribe).reply(200, result(1));

        List<Arrival> resent = List.of(gateway.next(), gateway.next());
        assertThat(resent).allMatch(call -> call.header("mcp-session-id").equals("second"));
        assertThat(resent).map(call -> call.body().replace('"', '\'')).containsExactlyInAnyOrder(call(2), call(3));
        assertThat(host.line()).contains("notifications/cancelled", "'requestId':9");
        assertThat(host.line()).isEqualTo(TOOLS_CHANGED);
        assertThat(gateway.nextGet().header("mcp-session-id")).isEqualTo("second");
        host.send(result(9));
        gateway.assertQuiet();
    }

    @Test
    void resumesTheListeningStreamWhereItBroke() throws Exception {
        shakeHands().event("listen-4", TOOLS_CHANGED).end();

        assertThat(gateway.nextGet().header("last-event-id")).isEqualTo("listen-4");
    }

    @Test
    void noticesARestartWhileIdle() throws Exception {
        shakeHands();
        gateway.close();
        gateway.start();

        gateway.nextGet().reply(404, "");
        expect(INITIALIZE).with("mcp-session-id", "second").reply(200, WELCOME);
        expect(INITIALIZED).reply(202, "");

        assertThat(host.line()).isEqualTo(TOOLS_CHANGED);
    }

    @Test
    void waitsForAGatewayThatIsNotUpYetAndDropsWhatWasCancelledMeanwhile() throws Exception {
        gateway.close();
        host.send(call(1) + "\n" + call(2));
        host.assertQuiet();
        host.send(cancel(1));
        host.assertQuiet();
        gateway.start();

        expect(call(2)).reply(200, result(2));
        assertThat(host.line()).isEqualTo(result(2));
        gateway.assertQuiet();
    }

    @Test
    void givesUpOnAGatewayThatStaysDown() throws Exception {
        gateway.close();
        connect(Duration.ofMillis(100), List.of());
        host.send(INITIALIZE);

        assertError(0, "Nothing was done", gateway.url() + " cannot be reached", "plangate serve");
    }

    @Test
    void neverResendsACallThatMayHaveRun() throws Exception {
        host.send(call(1));
        gateway.next().reply(200, result(1));
        host.line();

        host.send(call(2));
        gateway.next().end();
        assertError(2, "may have run", "broke before the answer");
        host.send(call(3));
        gateway.next().event("").end();
        assertError(3, "may have run", "ended the stream");
        gateway.assertQuiet();
    }

    @Test
    void resumesABrokenStreamWhileTheGatewayHasIt() throws Exception {
        shakeHands();
        host.send(call(1));
        gateway.next().event("a-0", "").end();
        gateway.nextGet().event("a-1", TOOLS_CHANGED).end();
        Arrival resumed = gateway.nextGet();
        assertThat(resumed.header("last-event-id")).isEqualTo("a-1");
        resumed.event("a-2", result(1)).end();
        assertThat(List.of(host.line(), host.line())).containsExactly(TOOLS_CHANGED, result(1));

        host.send(call(2));
        gateway.next().event("b-0", "").end();
        gateway.nextGet().reply(400, "");
        assertError(2, "may have run");
        gateway.assertQuiet();
    }

    @Test
    void resendsWhatAStoppingGatewayTurnedAway() throws Exception {
        host.send(call(1));
        gateway.next().reply(503, failure("null", -31000));

        expect(call(1)).reply(200, result(1));
        assertThat(host.line()).isEqualTo(result(1));
    }

    @ParameterizedTest
    @CsvSource({
        "401, '', Nothing was done, Check the agent's key",
        "404, <html>, Nothing was done, it ends in /mcp",
        "307, '', Nothing was done, No redirect is followed",
        "200, <html>, may have run, sent no MCP answer",
        "202, '', may have run, sent no MCP answer",
        "502, <html>, may have run, HTTP 502",
        "503, <html>, may have run, HTTP 503",
    })
    void explainsAnyOtherReply(int status, String body, String outcome, String advice) throws Exception {
        host.send(call(1));
        gateway.next().with("location", gateway.url().toString()).reply(status, body);

        assertError(1, outcome, advice);
        gateway.assertQuiet();
    }

    @Test
    void keepsTheGatewaysOwnErrors() throws Exception {
        host.send(call(1));
        gateway.next().reply(400, failure("1", -32022));
        assertThat(host.line()).isEqualTo(failure("1", -32022));

        host.send("[" + call(2) + "," + call(3) + "]");
        gateway.next().reply(400, failure("null", -32600));
        JsonNode batch = host.message();
        assertThat(batch.findValues("id").toString()).isEqualTo("[2, 3]");
        assertThat(batch.at("/1/error/code").intValue()).isEqualTo(-32600);
        assertThat(batch.at("/1/error/message").stringValue()).contains("its words");
        host.assertQuiet();
    }

    @Test
    void answersLinesThatItCannotSend() throws Exception {
        String template = "{'jsonrpc':'2.0','method':'tools/call','params':{'text':'%s'},'id':1}";
        String largest = template.formatted("x".repeat(MAX_BYTES - template.length() + 2));
        host.send(largest.replace("'x", "'xx"));
        assertError(1, "larger than --max-message");
        host.send("{'jsonrpc':'2.0','method':'a','params':{'k':1,'k':2},'id':2}");
        assertError(2, "duplicate key");
        host.send("{'id':3,'method':'a'}");
        assertError(3, "jsonrpc must be");
        host.send("prose");
        assertThat(host.line()).contains("'id':null", "-32700");

        host.send(largest);
        expect(largest).reply(200, "{'jsonrpc':'2.0','id':1,'result':{'a':'" + "x".repeat(MAX_BYTES) + "'}}");
        assertError(1, "may have run", "larger than --max-message");
    }

    @Test
    void boundsTheRequestsUnderWay() throws Exception {
        for (int id = 1; id <= Bridge.MOST_REQUESTS + 1; id++) {
            host.send(call(id));
        }

        assertError(Bridge.MOST_REQUESTS + 1, "Nothing was done", "limit");
        for (int id = 1; id <= Bridge.MOST_REQUESTS; id++) {
            gateway.next();
        }
        gateway.assertQuiet();
    }

    @Test
    void finishesACallAndEndsItsSessionWhenStdinCloses() throws Exception {
        shakeHands();
        host.send(call(1));
        Arrival call = gateway.next();
        host.closeStdin();
        gateway.assertQuiet();
        call.reply(200, result(1));

        assertThat(host.line()).isEqualTo(result(1));
        Arrival delete = gateway.next();
        assertThat(delete.exchange().getRequestMethod()).isEqualTo("DELETE");
        assertThat(delete.header("mcp-session-id")).isEqualTo("first");
        delete.reply(200, "");
        await().until(() -> !host.isRunning());
    }

    @Test
    void answersWhatIsUnderWayWhenItIsStopped() throws Exception {
        host.send(call(1));
        gateway.next();
        host.close();

        assertError(1, "may have run", "the bridge was stopped");
    }

    @Test
    void mirrorsAStatelessCallAndCancelsItByClosing() throws Exception {
        host.send(request(1, "tools/list", "{" + META + "}"));
        gateway.next().reply(200, "{'jsonrpc':'2.0','id':1,'result':{" + MARKED_TOOLS + "}}");
        host.line();
        host.send(MARKED_CALL);

        Arrival call = expect(MARKED_CALL).event("");
        assertThat(List.of("mcp-protocol-version", "mcp-method", "mcp-name", "mcp-param-region"))
                .map(call::header)
                .containsExactly("2026-07-28", "tools/call", "=?base64?Z3LDtsOfZQ==?=", "=?base64?IGV1IA==?=");
        host.send(cancel(2));
        await().until(call::isClosedByPeer);
        gateway.assertQuiet();
        host.assertQuiet();
    }

    @Test
    void readsTheListItselfForAToolThatItNeverSaw() throws Exception {
        host.send(MARKED_CALL);
        gateway.next().reply(400, failure("2", -32020));
        gateway.next().reply(200, "{'jsonrpc':'2.0','id':'own','result':{'tools':[],'nextCursor':''}}");
        Arrival second = gateway.next();
        assertThat(second.body()).contains("tools/list", "\"cursor\":\"\"");
        second.reply(200, "{'jsonrpc':'2.0','id':'own','result':{" + MARKED_TOOLS + "}}");

        Arrival again = expect(MARKED_CALL);
        assertThat(again.header("mcp-param-region")).isNotNull();
        again.reply(400, failure("2", -32020));
        assertThat(host.line()).isEqualTo(failure("2", -32020));
        gateway.assertQuiet();
    }

    @Test
    void reopensASubscriptionAndSaysWhatMayHaveChanged() throws Exception {
        String listen = request(1, "subscriptions/listen", "{" + META + "}");
        String subscription = "'_meta':{'io.modelcontextprotocol/subscriptionId':1}";
        String acknowledged = "{'jsonrpc':'2.0','method':'notifications/subscriptions/acknowledged','params':{"
                + subscription + ",'notifications':{'toolsListChanged':true}}}";
        host.send(listen);
        gateway.next().event(acknowledged);
        assertThat(host.line()).isEqualTo(acknowledged);
        gateway.close();
        gateway.start();

        expect(listen).event(acknowledged);
        assertThat(host.line()).contains("notifications/tools/list_changed", subscription);
        host.assertQuiet();
    }

    @Test
    void trustsAPrivateAuthorityOnlyWhenToldTo(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool") + " -genkeypair -alias a -keyalg EC"
                + " -dname CN=test -ext san=ip:127.0.0.1 -storepass changeit -keystore keys.p12";
        assertThat(new ProcessBuilder(keytool.split(" ", -1))
                        .directory(folder.toFile())
                        .start()
                        .waitFor())
                .isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "changeit".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, "changeit".toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        gateway.close();
        gateway = new ScriptedGateway(tls);

        connect(Duration.ofSeconds(20), List.of());
        host.send(call(1));
        assertError(1, "Nothing was done", "--ca FILE");

        connect(Duration.ofSeconds(20), List.of((X509Certificate) store.getCertificate("a")));
        host.send(call(2));
        expect(call(2)).reply(200, result(2));
        assertThat(host.line()).isEqualTo(result(2));
    }

    private void connect(Duration patience, List<X509Certificate> authorities) throws IOException {
        if (host != null) {
            host.close();
        }
        host = new PipedHost(new BridgeSettings(
                gateway.url(), Map.of("authorization", "Bearer key"), authorities, patience, MAX_BYTES));
    }

    /** Gives the GET stream. */
    private Arrival shakeHands() throws Exception {
        host.send(INITIALIZE);
        expect(INITIALIZE).with("mcp-session-id", "first").reply(200, WELCOME);
        assertThat(host.line()).isEqualTo(WELCOME);
        host.send(INITIALIZED);
        expect(INITIALIZED).reply(202, "");
        return gateway.nextGet().event("");
    }

    private Arrival expect(String body) throws InterruptedException {
        Arrival arrival = gateway.next();
        assertThat(arrival.body()).isEqualTo(body.replace('\'', '"'));
        return arrival;
    }

    private void assertError(int id, String... words) throws InterruptedException {
        JsonNode answer = host.message();
        assertThat(answer.get("id").toString()).isEqualTo(String.valueOf(id));
        assertThat(answer.at("/error/message").stringValue()).contains(words);
    }

    private static String request(int id, String method, String params) {
        return "{'jsonrpc':'2.0','id':%d,'method':'%s','params':%s}".formatted(id, method, params);
    }

    private static String call(int id) {
        return request(id, "tools/call", "{'name':'a'}");
    }

    private static String cancel(int id) {
        return "{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':%d}}".formatted(id);
    }

    private static String result(int id) {
        return "{'jsonrpc':'2.0','id':%d,'result':{}}".formatted(id);
    }

    private static String failure(String id, int code) {
        return "{'jsonrpc':'2.0','id':%s,'error':{'code':%d,'message':'its words'}}".formatted(id, code);
    }
}
