package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.app.Stores;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.document.Json;
import dev.plangate.faults.Call.Kind;
import dev.plangate.faults.Calls.Reply;
import dev.plangate.it.ConsoleApi;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import dev.plangate.store.LedgerStore.Head;
import dev.plangate.store.RunRef;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * A gateway in the suite's own process, whose clock stands still but for jumps of up to a year either way. A gateway with
 * the true time then takes its store over.
 */
final class ClockJumps implements Scenario {
    private static final Duration SESSION_IDLE = Duration.ofSeconds(1);
    private static final Duration SESSION_SWEEP = Duration.ofMillis(300);
    private static final Duration APPROVAL_LIFE = Duration.ofMinutes(15);
    private static final Duration LEDGER_IDLE = Duration.ofDays(2);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration MOMENT = Duration.ofMillis(1);
    private static final String BUDGET = "{name: hourly, to: 'agent:tester', per: run, window: 1h, calls: 1},";

    private volatile Instant now;
    private Random random;
    private Calls calls;
    private Configuration configuration;
    private URI mcp;
    private ConsoleApi console;
    private Host host;

    @Override
    public void run(Trial trial) throws IOException {
        random = trial.random();
        Site site = trial.site()
                .set("approvals", "{hold: 500ms}")
                .set("limits", "{session_idle: 1s}")
                .set("policy", Site.policy("", "", "", BUDGET));
        calls = site.calls();
        Gateway successor = site.gateway();
        Map<String, String> keys = Gateway.IDENTITIES.stream()
                .collect(Collectors.toMap(name -> name.toUpperCase(Locale.ROOT) + "_KEY", Gateway::key));
        configuration = new ConfigurationReader(keys).read(successor.file("plangate.yaml"));
        now = Instant.now();
        Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);

        try (var gateway = dev.plangate.app.Gateway.start(configuration, keys, clock)) {
            mcp = URI.create(gateway.mcpUrl() + "/mcp");
            console = new ConsoleApi(URI.create(gateway.consoleUrl()), Gateway.key(Site.APPROVER));
            host = Host.stateless(mcp, Gateway.key(Site.AGENT), "{}");
            List<Runnable> checks = new ArrayList<>(
                    List.of(this::tokens, this::holds, this::approvals, this::sessions, this::budgets, this::ledgers));
            for (int round = 0; round < trial.size(2, 1); round++) {
                Collections.shuffle(checks, random);
                for (Runnable check : checks) {
                    now = Instant.now().plus(far().multipliedBy(random.nextBoolean() ? 1 : -1));
                    check.run();
                }
            }
        }

        checkOrder(site);
        // Their ledgers have ended, as they should.
        calls.takeNewlyAnswered();
        successor.configure(site.set("limits", "{}").settings()).start();
    }

    private void tokens() {
        Instant issued = now;
        String counted = calls.unhindered(Kind.ALLOWED).group();
        String revoked = calls.unhindered(Kind.ALLOWED).group();
        Host twice = host.withPlan(calls.sign(counted, 1, 2, issued));
        Host withdrawn = host.withPlan(calls.sign(revoked, 1, 2, issued));
        save(twice, Calls.RAN);
        save(withdrawn, Calls.RAN);
        console.post("/plans/" + revoked + "/revoke?issuer=board", "{}").expect(200);

        now = issued.plus(far());
        save(twice, "plan_invalid");
        now = issued.minus(far());
        save(twice, "plan_invalid");
        now = issued.plus(HOUR).minusSeconds(2);

        save(twice, Calls.RAN);
        save(twice, "plan_exhausted");
        save(withdrawn, "plan_invalid");
    }

    /** A freeze of anyone has held calls judged again, and so has what is left of their hold worked out again. */
    private void holds() {
        Call call = calls.next(Kind.ONCE);
        CompletableFuture<Reply> held = CompletableFuture.supplyAsync(() -> calls.send(host, call));
        String approval = console.awaitItem("call", call.path() + '"');

        now = now.minus(far());
        console.post("/freezes", "{scope: 'agent', name: 'guest'}").expect(200);
        console.post("/freezes/lift", "{scope: 'agent', name: 'guest'}").expect(200);

        assertThat(held.join().approval()).as("a hold that ends on time").isEqualTo(approval);
        console.answer(approval, "deny");
    }

    private void approvals() {
        Instant asked = now;
        Call inTime = calls.next(Kind.ONCE);
        Call tooLate = calls.next(Kind.ONCE);
        console.answer(calls.send(host, inTime).approval(), "once");
        console.answer(calls.send(host, tooLate).approval(), "once");
        String unanswered = calls.send(host, calls.next(Kind.ONCE)).approval();

        now = asked.plus(APPROVAL_LIFE).minus(MOMENT);
        calls.expect(host, inTime, Calls.RAN);
        now = asked.plus(APPROVAL_LIFE);
        assertThat(console.tryAnswer(unanswered, "once").status()).isBetween(400, 499);
        calls.expect(host, tooLate, "approval_required");

        now = asked.minus(far());
        calls.expect(host, inTime, "approval_required");
    }

    private void sessions() {
        Host session = Host.connect(mcp, Gateway.key(Site.AGENT), Host.NEWEST_REVISION);
        now = now.plus(SESSION_IDLE);
        Trial.pause(SESSION_SWEEP);
        assertThat(ping(session))
                .as("a session just within limits.session_idle")
                .isEqualTo(200);

        now = now.minus(far());
        Trial.pause(SESSION_SWEEP);
        assertThat(ping(session)).as("a session after the clock went back").isEqualTo(200);

        Patience.eventually(() -> {
            now = now.plus(SESSION_IDLE).plus(MOMENT);
            Trial.pause(SESSION_SWEEP);
            assertThat(ping(session))
                    .as("a session just over limits.session_idle")
                    .isEqualTo(404);
        });
    }

    private void budgets() {
        Host tester = Host.stateless(mcp, Gateway.key("tester"), "{}");
        String run = calls.unhindered(Kind.ALLOWED).group();
        calls.expect(tester, calls.next(Kind.ALLOWED, run), Calls.RAN);

        now = now.minus(far());
        calls.expect(tester, calls.next(Kind.ALLOWED, run), "budget_exceeded");
        now = now.plus(HOUR.dividedBy(2));
        calls.expect(tester, calls.next(Kind.ALLOWED, run), "budget_exceeded");
        now = now.plus(HOUR);

        calls.expect(tester, calls.next(Kind.ALLOWED, run), Calls.RAN);
    }

    private void ledgers() {
        Instant read = now;
        Call fetch = calls.unhindered(Kind.READ);
        calls.expect(host, fetch, Calls.RAN);

        for (Instant then : List.of(read.minus(far()), read.plus(LEDGER_IDLE).minus(MOMENT))) {
            now = then;
            Trial.pause(SESSION_SWEEP);
            save(host, Calls.RAN);
            calls.expect(host, fetch.derived(), "derived_target");
        }

        RunRef run = new RunRef(Site.AGENT, fetch.group());
        Patience.eventually(() -> {
            now = now.plus(Duration.ofMinutes(10));
            save(host, Calls.RAN);
            assertThat(Stores.state(configuration.store())
                            .ledger(run, Head.NONE)
                            .head())
                    .as("an idle ledger")
                    .isEqualTo(Head.NONE);
        });
    }

    /** The log's order is that of its commits, whatever the records say of the time. */
    private static void checkOrder(Site site) {
        List<JsonNode> records =
                site.log().stream().map(line -> Json.parse(line.json())).toList();
        List<String> times =
                records.stream().map(record -> record.get("time").stringValue()).toList();
        assertThat(times).isNotEqualTo(times.stream().sorted().toList());
        assertThat(records.stream().map(record -> record.get("seq").longValue()))
                .doesNotHaveDuplicates()
                .isSorted();
    }

    private void save(Host by, String outcome) {
        calls.expect(by, calls.next(Kind.ALLOWED), outcome);
    }

    private Duration far() {
        return Duration.ofHours(random.nextInt(3 * 24, 365 * 24));
    }

    private static int ping(Host session) {
        return session.post(Host.message("ping", "{}")).send().status();
    }
}
