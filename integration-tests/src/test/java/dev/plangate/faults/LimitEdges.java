package dev.plangate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.config.Limits;
import dev.plangate.document.Json;
import dev.plangate.faults.Call.Kind;
import dev.plangate.faults.Calls.Reply;
import dev.plangate.faults.Saboteur.Link;
import dev.plangate.it.Answer;
import dev.plangate.it.ConsoleApi;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import dev.plangate.it.Request;
import dev.plangate.it.Scrape;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Input just within and just over each default of {@code limits}, and crowds of the largest input, under a 256 MB heap.
 * {@link ClockJumps} has {@code session_idle}.
 */
final class LimitEdges implements Scenario {
    private static final Limits LIMITS = Limits.DEFAULT;
    private static final String GREEDY = "tester";
    private static final int CROWD = 8;
    private static final String OTHER_KEY = "other-key-4f1c9a7e2b6d8035";
    private static final String AGENTS = """
            {builder: {key: '${BUILDER_KEY}', groups: [dev], owner: lead}, guest: {key: '${GUEST_KEY}'}, \
            tester: {key: '${TESTER_KEY}', groups: [dev], owner: lead}, other: {key: %s}}""".formatted(OTHER_KEY);

    private Trial trial;
    private Site site;
    private Calls calls;
    private Gateway gateway;
    private Host host;

    private interface Check {
        void run() throws IOException;
    }

    @Override
    public void run(Trial given) throws IOException {
        trial = given;
        site = trial.site().set("limits", "{}").set("agents", AGENTS);
        calls = site.calls();
        gateway = site.gateway()
                .withJvmOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "-Dio.netty.leakDetection.level=disabled")
                .start();
        site.checkRecovered();
        host = gateway.host(Era.STATELESS, GREEDY);

        Map<String, Check> checks = new TreeMap<>(Map.of(
                "request_bytes", this::requestBytes,
                "buffered_bytes", this::bufferedBytes,
                "header_bytes", this::headerBytes,
                "depth", this::depth,
                "plan_steps", this::planSteps,
                "approvals", this::approvals));
        checks.putAll(trial.size(
                Map.of(
                        "result_bytes", this::resultBytes,
                        "ledger_bytes", this::ledgerBytes,
                        "sessions", this::sessions,
                        "tools", this::tools),
                Map.<String, Check>of()));
        List<String> order = new ArrayList<>(checks.keySet());
        Collections.shuffle(order, trial.random());
        for (String limit : order) {
            long began = System.nanoTime();
            checks.get(limit).run();
            Gauges.awaitNothingHeld(gateway);
            expectOthersServed();
            trial.say("%s (%d s)"
                    .formatted(
                            limit, Duration.ofNanos(System.nanoTime() - began).toSeconds()));
        }
    }

    private void requestBytes() {
        int limit = LIMITS.requestBytes();
        expectRan(call -> ofSize(host, call, limit));
        expectTurnedAway(call -> ofSize(host, call, limit + 1), 413, "limits.request_bytes (" + limit + ")");
        crowd(call -> ofSize(host, call, limit), Calls.RAN, "http_503", "limit_exceeded");

        String rows = "[" + "{\"id\":1,\"name\":\"a\",\"kind\":\"b\",\"size\":2},".repeat(50_000) + "0]";
        expectRan(call -> withExtra(call, rows));
        String dense = "[" + "{},".repeat(limit / 3 - 1_000) + "0]";
        crowd(call -> withExtra(call, dense), "limit_exceeded", "http_503");
        String keys = IntStream.range(0, limit / 12)
                .mapToObj(key -> "\"" + key + "\":0")
                .collect(Collectors.joining(",", "{", "}"));
        crowd(call -> withExtra(call, keys), "http_400", "http_503");
    }

    private void resultBytes() {
        int limit = LIMITS.resultBytes();
        expectRan(call -> calls.request(host, call, WitnessServer.askFor(limit, true)));
        Answer over = send(call -> calls.request(host, call, WitnessServer.askFor(limit + 1, false)))
                .answer();
        over.assertFaultAfterForwarding("result_withheld");
        assertThat(over.text()).contains("limits.result_bytes (" + limit + ")");
        crowd(call -> calls.request(host, call, WitnessServer.askFor(limit, false)), Calls.RAN, "result_withheld");
    }

    /** An agent's share is four of the largest requests, and three agents' shares are all that requests may take. */
    private void bufferedBytes() throws IOException {
        int size = LIMITS.requestBytes();
        List<RawHost> unfinished = new ArrayList<>();
        for (String agent : List.of(GREEDY, "guest", Site.AGENT)) {
            Host sender = gateway.host(Era.STATELESS, agent);
            for (int i = 0; i < 4; i++) {
                unfinished.add(new RawHost(ofSize(sender, calls.next(Kind.ALLOWED), size)).sendAllBut(1));
            }
            Gauges.awaitAtLeast(gateway, Gauges.BUFFERED, (long) unfinished.size() * size);
            expectTurnedAway(
                    call -> calls.request(sender, call, ""),
                    503,
                    "limits.buffered_bytes (" + 4 * size + " of " + LIMITS.bufferedBytes() + ")");
            if (!agent.equals(Site.AGENT)) {
                expectOthersServed();
            }
        }
        Host latecomer = Host.stateless(gateway.url("mcp", "/mcp"), OTHER_KEY, "{}");
        expectTurnedAway(
                call -> calls.request(latecomer, call, ""), 503, "limits.buffered_bytes is " + LIMITS.bufferedBytes());
        assertThat(unfinished.get(0).sendAll().response().body()).contains("Done with");
        for (RawHost raw : unfinished) {
            raw.vanish(trial.random());
        }
    }

    private void headerBytes() throws IOException {
        int limit = LIMITS.headerBytes();
        expectRan(call -> withHeaders(call, limit));
        expectTurnedAway(call -> withHeaders(call, limit + 1), 431, "limits.header_bytes (" + limit + ")");

        Request large = withHeaders(calls.next(Kind.ALLOWED), limit);
        List<RawHost> unfinished = new ArrayList<>();
        for (int i = 0; i < trial.size(4_000, 200); i++) {
            RawHost raw = new RawHost(large);
            unfinished.add(raw);
            try {
                raw.sendAllBut(large.body().length() + 100);
            } catch (IOException refusedAlready) {
                // The gateway has no room for most of them.
            }
        }
        expectOthersServed();
        for (RawHost raw : unfinished) {
            raw.close();
        }
        Patience.eventually(() -> expectRan(call -> withHeaders(call, limit)));
    }

    /** The envelope, its params and the arguments are three of the levels. */
    private void depth() {
        IntFunction<String> nested = depth -> "[".repeat(depth - 3) + "]".repeat(depth - 3);
        expectRan(call -> withExtra(call, nested.apply(LIMITS.depth())));
        expectTurnedAway(
                call -> withExtra(call, nested.apply(LIMITS.depth() + 1)),
                400,
                "limits.depth (" + LIMITS.depth() + ")");
    }

    private void planSteps() {
        int limit = LIMITS.planSteps();
        IntFunction<Host> planned = steps ->
                gateway.host(Era.STATELESS, Site.AGENT).withPlan(calls.sign("steps-" + steps, steps, 1, Instant.now()));
        expectRan(call -> calls.request(planned.apply(limit), call, ""));
        Answer over =
                send(call -> calls.request(planned.apply(limit + 1), call, "")).answer();
        assertThat(over.assertDenied("plan_invalid").toString()).contains(Integer.toString(limit));
    }

    private void approvals() {
        for (int i = 0; i < LIMITS.approvals(); i++) {
            calls.expect(host, calls.next(Kind.ONCE), "approval_required");
        }
        Answer over = calls.send(host, calls.next(Kind.ONCE)).answer();
        assertThat(over.assertDenied("limit_exceeded").toString())
                .contains("limits.approvals allows (" + LIMITS.approvals() + ")");
        ConsoleApi console = gateway.console(Site.APPROVER);
        console.answer(console.awaitItem("call", GREEDY), "deny");
        calls.expect(host, calls.next(Kind.ONCE), "approval_required");
        expectOthersServed();
        for (JsonNode item : console.waiting("call")) {
            console.answer(item.get("id").stringValue(), "deny");
        }
    }

    /** The sessions stay open for the rest of the scenario. */
    private void sessions() throws IOException {
        URI url = gateway.url("mcp", "/mcp");
        Host first = Host.connect(url, OTHER_KEY, Host.NEWEST_REVISION);
        Request initialize = Host.initialize(url, OTHER_KEY, "2025-06-18").with("Accept", "application/json");
        try (RawHost raw = new RawHost(initialize)) {
            for (int open = 1; open < LIMITS.sessions(); open++) {
                assertThat(raw.again().sendAll().response().secondWord()).isEqualTo("200");
            }
        }
        assertThat(initialize.send().expect(429).body()).contains("limits.sessions allows (" + LIMITS.sessions() + ")");
        first.end().expect(200);
        initialize.send().expect(200);
    }

    private void ledgerBytes() {
        String run = calls.unhindered(Kind.READ).group();
        int results = 8;
        String content = WitnessServer.askFor((int) (LIMITS.ledgerBytes() / results) - 10_000, false);
        for (int read = 1; read <= results + 1; read++) {
            Call fetch = calls.next(Kind.READ, run);
            calls.request(host, fetch, content).send().answer().assertRan();
            Reply next = calls.send(host, calls.next(Kind.ALLOWED, run));
            if (read <= results) {
                next.answer().assertRan();
            } else {
                assertThat(next.answer().text()).contains("limits.ledger_bytes");
                assertThat(next.outcome()).isEqualTo("ledger_full");
                gateway.console(Site.APPROVER).answer(next.approval(), "deny");
            }
        }
    }

    /** A second server lists as many tools as the witness leaves room for, and then one more. */
    private void tools() throws IOException {
        long room = LIMITS.tools()
                - Arrays.stream(Kind.values()).map(Kind::tool).distinct().count();
        String witness = Site.serverEntry(site.server().port(), "");
        for (long count : List.of(room + 1, room)) {
            Saboteur many = trial.stage().own(new Saboteur(link -> listTools(link, count)));
            String entry = "many: {url: 'http://127.0.0.1:%d/mcp', protocol: sessions}".formatted(many.port());
            gateway.reload(
                    site.set("servers", "{" + witness + ", " + entry + "}").settings());
            if (count > room) {
                Patience.until(() -> gateway.logged("limits.tools (" + LIMITS.tools() + ")"), lines -> lines > 0);
            } else {
                Patience.until(() -> Scrape.of(gateway).value("plangate_tools"), tools -> tools == LIMITS.tools());
            }
            expectOthersServed();
        }
    }

    private void listTools(Link link, long count) throws IOException {
        HttpMessage request = HttpMessage.read(link.in);
        JsonNode message = Json.parse(request.body().isEmpty() ? "{}" : request.body());
        if (!message.has("id")) {
            link.send(HttpMessage.response(request.body().isEmpty() ? 405 : 202, ""));
            return;
        }
        JsonNode answer = Json.parse(site.server().answer(message));
        if (answer.path("result").has("tools")) {
            var tools = answer.withObject("/result").putArray("tools");
            for (int i = 0; i < count; i++) {
                tools.addObject()
                        .put("name", "get_item_" + i)
                        .putObject("inputSchema")
                        .put("type", "object");
            }
        }
        link.send(HttpMessage.response(200, answer.toString()));
    }

    /** Many at once. The first outcome must come, only the others may, and other agents are served throughout. */
    private void crowd(Function<Call, Request> request, String... outcomes) {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<CompletableFuture<String>> replies = Stream.generate(() ->
                            CompletableFuture.supplyAsync(() -> send(request).outcome(), threads))
                    .limit(CROWD)
                    .toList();
            while (!replies.stream().allMatch(CompletableFuture::isDone)) {
                expectOthersServed();
                Trial.pause(Duration.ofMillis(50));
            }
            assertThat(replies.stream().map(CompletableFuture::join))
                    .contains(outcomes[0])
                    .isSubsetOf(outcomes);
        } finally {
            threads.shutdownNow();
        }
        Gauges.awaitNothingHeld(gateway);
    }

    private void expectOthersServed() {
        calls.expect(gateway.host(Era.STATELESS, Site.AGENT), calls.next(Kind.ALLOWED), Calls.RAN);
    }

    private Reply send(Function<Call, Request> request) {
        Call call = calls.unhindered(Kind.ALLOWED);
        return calls.send(call, request.apply(call));
    }

    private void expectRan(Function<Call, Request> request) {
        Reply reply = send(request);
        assertThat(reply.outcome()).as("%s", reply.answer()).isEqualTo(Calls.RAN);
    }

    private void expectTurnedAway(Function<Call, Request> request, int status, String limit) {
        Call call = calls.next(Kind.ALLOWED);
        assertThat(request.apply(call).send().expect(status).body()).contains(limit);
        assertThat(site.server().seen()).doesNotContain(call);
    }

    private Request ofSize(Host sender, Call call, int bytes) {
        Request request = calls.request(sender, call, "@");
        return request.body(
                request.body().replace("@", "x".repeat(bytes - request.body().length() + 1)));
    }

    private Request withExtra(Call call, String json) {
        Request request = calls.request(host, call, "@");
        return request.body(request.body().replace("\"@\"", "\"\",\"extra\":" + json));
    }

    /** Line breaks do not count. */
    private Request withHeaders(Call call, int bytes) {
        Request request = calls.request(host, call, "").with("X-Padding", "");
        int present = new String(request.bytes(), UTF_8)
                .lines()
                .skip(1)
                .takeWhile(line -> !line.isEmpty())
                .mapToInt(String::length)
                .sum();
        return request.with("X-Padding", "x".repeat(bytes - present));
    }
}
