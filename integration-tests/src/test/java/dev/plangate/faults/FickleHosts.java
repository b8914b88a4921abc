package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.faults.Call.Kind;
import dev.plangate.it.Answer;
import dev.plangate.it.ConsoleApi;
import dev.plangate.it.Era;
import dev.plangate.it.Exchange;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import dev.plangate.it.Request;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Hosts of both eras that send or read slowly, or vanish at each stage of a call. */
final class FickleHosts implements Scenario {
    /** More than a socket's buffers hold. */
    private static final int LARGE_ANSWER = 8 << 20;

    private static final int LONGEST_BODY = 200_000;

    /** A gateway that was just busy commits to its journal, which a lock on the database does not hold up. */
    private static final Duration UNTIL_THE_JOURNAL_SHUTS = Duration.ofMillis(500);

    private Trial trial;
    private Site site;
    private Calls calls;
    private Gateway gateway;
    private Random random;

    @Override
    public void run(Trial given) throws IOException, SQLException {
        trial = given;
        random = trial.random();
        site = trial.site()
                .set("approvals", "{hold: 1s}")
                .set("limits", "{approvals: 1000, request_bytes: 1MiB, result_bytes: 9MiB, buffered_bytes: 32MiB}");
        calls = site.calls();
        gateway = site.gateway().start();
        long sockets = Gauges.sockets(gateway);
        site.checkRecovered();

        List<Call> neverSent = new ArrayList<>();
        for (int round = 0; round < trial.size(4, 2); round++) {
            Host host = gateway.host(round % 2 == 0 ? Era.STATELESS : Era.SESSIONS, Site.AGENT);
            for (int cut = 0; cut < trial.size(10, 2); cut++) {
                neverSent.add(vanishWhileSending(host, cut % 2 == 0));
                vanishAtAnyMoment(host);
            }
            neverSent.add(vanishWhileHeld(host));
            vanishWhileCommitting(host);
            vanishWhileTheServerWorks(host);
            vanishMidAnswer(host);
            sendAndReadSlowly(host);
        }
        leaveAnswersUnread();

        Gauges.awaitNothingHeld(gateway);
        Patience.until(() -> Gauges.sockets(gateway), open -> open <= sockets);
        assertThat(site.server().seen()).doesNotContainAnyElementsOf(neverSent);
        trial.say("no memory, place or connection is left over");
    }

    private Call vanishWhileSending(Host host, boolean inHead) throws IOException {
        Call call = calls.next(Kind.ALLOWED);
        Request request = calls.request(host, call, "x".repeat(random.nextInt(LONGEST_BODY)));
        RawHost raw = new RawHost(request);
        int body = request.body().length();
        raw.sendAllBut(1 + (inHead ? random.nextInt(body, raw.unsent()) : random.nextInt(body)));
        trial.pauseUpTo(Duration.ofMillis(5));
        raw.vanish(random);
        return call;
    }

    /** The evidence shows whether it ran with no record, or twice. */
    private void vanishAtAnyMoment(Host host) throws IOException {
        RawHost raw = start(host, calls.next(Kind.ALLOWED), "");
        trial.pauseUpTo(Duration.ofMillis(8));
        raw.vanish(random);
    }

    private Call vanishWhileHeld(Host host) throws IOException {
        Call call = calls.next(Kind.ONCE);
        RawHost raw = start(host, call, "");
        ConsoleApi console = gateway.console(Site.APPROVER);
        String approval = console.awaitItem("call", call.path());
        raw.vanish(random);
        Gauges.awaitNothingHeld(gateway);
        console.answer(approval, "once");
        return call;
    }

    private void vanishWhileCommitting(Host host) throws IOException, SQLException {
        Call call = calls.next(Kind.ALLOWED);
        // So that the run exists, and the decision is the first thing that waits for the store.
        calls.expect(host, calls.next(Kind.ALLOWED, call.group()), Calls.RAN);
        Trial.pause(UNTIL_THE_JOURNAL_SHUTS);
        String url = "jdbc:sqlite:" + gateway.file("state/plangate.db") + "?busy_timeout=60000";
        try (Connection other = DriverManager.getConnection(url);
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            RawHost raw = start(host, call, "");
            Trial.pause(Duration.ofMillis(100));
            raw.vanish(random);
            Trial.pause(Duration.ofMillis(100));
            assertThat(site.server().seen()).doesNotContain(call);
        }
        Gauges.awaitNothingHeld(gateway);
        if (site.server().seen().contains(call)) {
            expectRepeatToAsk(host, call, "");
        }
    }

    private void vanishWhileTheServerWorks(Host host) throws IOException {
        Call call = calls.next(Kind.ALLOWED);
        CompletableFuture<Void> released = new CompletableFuture<>();
        site.server().beforeAnswer(arrived -> {
            if (arrived.equals(call)) {
                released.join();
            }
        });
        try (Exchange exchange = calls.request(host, call, "").start()) {
            Patience.until(site.server()::seen, seen -> seen.contains(call));
            exchange.hangUp();
        } finally {
            released.complete(null);
        }
        Gauges.awaitNothingHeld(gateway);
        expectRepeatToAsk(host, call, "");
    }

    private void vanishMidAnswer(Host host) throws IOException {
        Call call = calls.unhindered(Kind.ALLOWED);
        String content = WitnessServer.askFor(LARGE_ANSWER, false);
        RawHost raw = start(host, call, content);
        assertThat(raw.read(random.nextInt(1_000, 1 << 20))).startsWith("HTTP/1.1 200");
        raw.vanish(random);
        Gauges.awaitNothingHeld(gateway);
        expectRepeatToAsk(host, call, content);
    }

    private void sendAndReadSlowly(Host host) throws IOException {
        Call call = calls.unhindered(Kind.ALLOWED);
        Request request = calls.request(host, call, WitnessServer.askFor(LARGE_ANSWER, false));
        try (RawHost raw = new RawHost(request.with("Connection", "close"))) {
            while (raw.unsent() > 0) {
                raw.send(Math.min(raw.unsent(), random.nextInt(1, 40)));
                trial.pauseUpTo(Duration.ofMillis(20));
            }
            StringBuilder answer = new StringBuilder();
            for (String part = raw.read(100); !part.isEmpty(); part = raw.read(random.nextInt(1, 1 << 20))) {
                answer.append(part);
                trial.pauseUpTo(Duration.ofMillis(50));
            }
            assertThat(answer.indexOf(call.result())).isPositive();
            assertThat(answer.lastIndexOf("x\"}")).as("the answer's end").isGreaterThan(LARGE_ANSWER - 100);
        }
    }

    /** Together they are more than all the memory for bodies. */
    private void leaveAnswersUnread() throws IOException {
        Host stuck = gateway.host(Era.STATELESS, "tester");
        List<RawHost> unread = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            RawHost raw = start(stuck, calls.unhindered(Kind.ALLOWED), WitnessServer.askFor(LARGE_ANSWER, false));
            raw.read(1);
            unread.add(raw);
        }
        Gauges.awaitAtLeast(gateway, Gauges.BUFFERED, LARGE_ANSWER);

        Call call = calls.unhindered(Kind.ALLOWED);
        Request large =
                calls.request(gateway.host(Era.STATELESS, Site.AGENT), call, WitnessServer.askFor(LARGE_ANSWER, false));
        assertThat(calls.send(call, large).outcome()).as("another agent's call").isEqualTo(Calls.RAN);

        for (RawHost raw : unread) {
            raw.vanish(random);
        }
    }

    private void expectRepeatToAsk(Host host, Call call, String content) {
        Answer repeated = calls.request(host, call, content).send().answer();
        gateway.console(Site.APPROVER).answer(repeated.assertPending(), "deny");
    }

    private RawHost start(Host host, Call call, String content) throws IOException {
        return new RawHost(calls.request(host, call, content)).sendAll();
    }
}
