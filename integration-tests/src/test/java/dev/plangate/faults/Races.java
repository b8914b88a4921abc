package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.faults.Call.Kind;
import dev.plangate.faults.Calls.Reply;
import dev.plangate.it.ConsoleApi;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Revocations, freezes, reloads and answers that race with calls. */
final class Races implements Scenario {
    private static final int CALLERS = 4;
    private static final String ASKING_GRANT = "{to: ['agent:guest'], tools: ['*/*'], paths: {write: ['/srv/**']}},";

    private record Attempt(long beganNanos, String outcome) {}

    private ExecutorService threads;
    private Trial trial;
    private Site site;
    private Calls calls;
    private Gateway gateway;
    private ConsoleApi console;

    @Override
    public void run(Trial given) {
        trial = given;
        threads = Executors.newCachedThreadPool();
        trial.stage().<AutoCloseable>own(threads::shutdownNow);
        site = trial.site().set("policy", Site.policy("", "", ASKING_GRANT, ""));
        calls = site.calls();
        gateway = site.gateway().start();
        console = gateway.console(Site.APPROVER);
        site.checkRecovered();

        int rounds = trial.size(8, 1);
        try (Traffic traffic = site.traffic(2, Duration.ofMillis(20))) {
            for (int round = 0; round < rounds; round++) {
                traffic.awaitMore(Calls.RAN, 1);
                revokeAPlan("raced-" + round);
                freezeAnAgent();
                reloadWithADeniedPath("raced-" + round);
                revokeASessionApproval("approved-" + round);
            }
        }
        gateway.reload(site.set("approvals", "{hold: 300ms}").settings());
        for (int round = 0; round < 2 * rounds; round++) {
            answerTwiceAtOnce();
        }
        Gauges.awaitNothingHeld(gateway);
        trial.say("%d withdrawals and %d pairs of answers raced with calls".formatted(4 * rounds, 2 * rounds));
    }

    private void revokeAPlan(String plan) {
        Host host = gateway.host(Era.STATELESS, Site.AGENT).withPlan(calls.sign(plan, 1, 1_000_000, Instant.now()));
        race(
                () -> calls.send(host, calls.next(Kind.ALLOWED)),
                () -> console.post("/plans/" + plan + "/revoke?issuer=board", "{}")
                        .expect(200),
                "plan_invalid");
    }

    private void freezeAnAgent() {
        Host host = gateway.host(Era.SESSIONS, "tester");
        String target = "{scope: 'agent', name: 'tester'}";
        race(
                () -> calls.send(host, calls.next(Kind.ALLOWED)),
                () -> console.post("/freezes", target).expect(200),
                "frozen");
        console.post("/freezes/lift", target).expect(200);
    }

    private void reloadWithADeniedPath(String run) {
        Host host = gateway.host(Era.STATELESS, Site.AGENT);
        site.set("policy", Site.policy("", "'/srv/allowed/" + run + "/**',", ASKING_GRANT, ""));
        race(
                () -> calls.send(host, calls.next(Kind.ALLOWED, run)),
                () -> gateway.reload(site.settings()),
                "path_denied");
    }

    private void revokeASessionApproval(String run) {
        Host host = gateway.host(Era.SESSIONS, "guest");
        String approval = calls.send(host, calls.next(Kind.ALLOWED, run)).approval();
        console.answer(approval, "session");
        race(
                () -> calls.send(host, calls.next(Kind.ALLOWED, run)),
                () -> console.post("/session-approvals/" + approval + "/revoke", "{}")
                        .expect(200),
                "approval_required");
    }

    /** Calls run until {@code withdraw}, and every one that begins after it has returned is refused. */
    private void race(Supplier<Reply> call, Runnable withdraw, String refusal) {
        Queue<Attempt> attempts = new ConcurrentLinkedQueue<>();
        AtomicBoolean over = new AtomicBoolean();
        List<CompletableFuture<Boolean>> callers = together(CALLERS, caller -> {
            while (!over.get()) {
                attempts.add(new Attempt(System.nanoTime(), call.get().outcome()));
            }
            return true;
        });
        try {
            Patience.until(attempts::size, made -> made >= CALLERS);
            trial.pauseUpTo(Duration.ofMillis(30));
            assertThat(outcomes(attempts.stream())).containsOnly(Calls.RAN);

            withdraw.run();
            long acknowledged = System.nanoTime();

            Supplier<List<String>> later =
                    () -> outcomes(attempts.stream().filter(attempt -> attempt.beganNanos() - acknowledged > 0));
            Patience.until(later::get, outcomes -> outcomes.size() >= 2 * CALLERS);
            over.set(true);
            callers.forEach(CompletableFuture::join);
            assertThat(later.get()).containsOnly(refusal);
        } finally {
            over.set(true);
        }
    }

    /** Several hosts make the same call while two people answer it. The evidence shows a second run. */
    private void answerTwiceAtOnce() {
        Call call = calls.next(Kind.ONCE);
        Host host = gateway.host(trial.random().nextBoolean() ? Era.SESSIONS : Era.STATELESS, Site.AGENT);
        int[] delays = trial.random().ints(CALLERS, 0, 60).toArray();
        List<String> answers = List.of("once", trial.random().nextBoolean() ? "once" : "deny");
        List<CompletableFuture<Reply>> callers = together(CALLERS, caller -> {
            Trial.pause(Duration.ofMillis(delays[caller]));
            return calls.send(host, call);
        });
        String approval = console.awaitItem("call", call.path() + '"');

        List<String> taken = together(2, person -> {
                    ConsoleApi own = gateway.console(person == 0 ? Site.APPROVER : "reviewer");
                    return own.tryAnswer(approval, answers.get(person)).status() == 200 ? answers.get(person) : "";
                })
                .stream()
                .map(CompletableFuture::join)
                .filter(answer -> !answer.isEmpty())
                .toList();

        List<Reply> replies =
                new ArrayList<>(callers.stream().map(CompletableFuture::join).toList());
        // An answer that came after every hold had ended waits for the call to come again.
        replies.add(calls.send(host, call));
        assertThat(taken).as("the answers that were taken").hasSize(1);
        assertThat(replies.stream().filter(Reply::ran)).hasSize(taken.contains("once") ? 1 : 0);
    }

    private <T> List<CompletableFuture<T>> together(int count, IntFunction<T> work) {
        return IntStream.range(0, count)
                .mapToObj(number -> CompletableFuture.supplyAsync(() -> work.apply(number), threads))
                .toList();
    }

    private static List<String> outcomes(Stream<Attempt> attempts) {
        return attempts.map(Attempt::outcome).toList();
    }
}
