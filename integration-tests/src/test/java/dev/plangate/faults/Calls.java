package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.faults.Call.Kind;
import dev.plangate.it.Answer;
import dev.plangate.it.ConsoleApi;
import dev.plangate.it.Host;
import dev.plangate.it.Issuer;
import dev.plangate.it.Request;
import dev.plangate.it.Response;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes calls that all differ, and keeps the hosts' account of them. Any thread may use it. */
final class Calls {
    static final String RAN = "ran";

    /** The connection failed, or ended before an answer. */
    static final String NO_ANSWER = "no_answer";

    private static final int CALLS_A_RUN = 200;

    /** More than a plan allows, so that callers race for its last use. */
    private static final int TRIES_A_PLAN = Call.PLAN_USES + 2;

    private final Issuer issuer;
    private final AtomicLong made = new AtomicLong();
    private final AtomicLong counted = new AtomicLong();
    private final Map<String, String> tokens = new ConcurrentHashMap<>();
    private final Map<String, Long> outcomes = new ConcurrentHashMap<>();
    private final Map<Call, Boolean> mayHaveRun = new ConcurrentHashMap<>();
    private final Set<Call> answered = ConcurrentHashMap.newKeySet();
    private final Queue<Call> newlyAnswered = new ConcurrentLinkedQueue<>();
    private final Queue<String> mangled = new ConcurrentLinkedQueue<>();

    /** @param outcome {@link #RAN}, {@link #NO_ANSWER}, a reason's code, or the like of http_503 and error_-32602 */
    record Reply(String outcome, Answer answer) {
        boolean ran() {
            return outcome.equals(RAN);
        }

        /** The queue's id of a pending call, and otherwise empty. */
        String approval() {
            return answer == null ? "" : answer.decision().path("approval").asString("");
        }
    }

    Calls(Issuer issuer) {
        this.issuer = issuer;
    }

    /** A new call, in the run or under the plan that all callers are using now. */
    Call next(Kind kind) {
        return next(
                kind,
                kind == Kind.COUNTED
                        ? "plan-" + counted.getAndIncrement() / TRIES_A_PLAN
                        : "run-" + made.get() / CALLS_A_RUN);
    }

    Call next(Kind kind, String group) {
        return new Call(kind, group, "call-" + made.incrementAndGet());
    }

    /** A new call with a run or plan of its own, which has all its uses left. */
    Call unhindered(Kind kind) {
        return next(kind, "own-" + made.incrementAndGet());
    }

    /** For a call that is sent by hand. Its result is then not part of the hosts' account. */
    Request request(Host host, Call call, String content) {
        Host placed = call.kind() == Kind.COUNTED
                ? host.withPlan(tokens.computeIfAbsent(call.group(), this::sign))
                : host.with("Plangate-Run", call.group());
        var message = Host.callMessage(Site.SERVER + "__" + call.kind().tool(), "{}");
        message.withObject("/params/arguments").put("path", call.path()).put("content", content);
        return placed.post(message);
    }

    /** Never throws for a fault: the reply says what happened. */
    Reply send(Host host, Call call) {
        return send(call, request(host, call, "The text of " + call.name()));
    }

    /** For a request that was made for this call, and then changed. */
    Reply send(Call call, Request request) {
        Reply reply;
        try {
            reply = read(request.send());
        } catch (UncheckedIOException | CompletionException broken) {
            reply = new Reply(NO_ANSWER, null);
        }
        outcomes.merge(reply.outcome(), 1L, Long::sum);
        mayHaveRun.merge(call, !saysItDidNotRun(reply), Boolean::logicalOr);
        if (reply.ran()) {
            answered.add(call);
            newlyAnswered.add(call);
            if (!reply.answer().text().equals(call.result())) {
                mangled.add("wrong result for " + call + ": " + reply.answer());
            }
        }
        return reply;
    }

    /** Gives this answer if the call is pending, and says whether the console took it. */
    static boolean answer(ConsoleApi console, Reply reply, String answer) {
        try {
            return !reply.approval().isEmpty()
                    && console.tryAnswer(reply.approval(), answer).status() == 200;
        } catch (UncheckedIOException | CompletionException broken) {
            return false;
        }
    }

    void expect(Host host, Call call, String outcome) {
        Reply reply = send(host, call);
        assertThat(reply.outcome()).as("%s: %s", call, reply.answer()).isEqualTo(outcome);
    }

    /** How often each outcome has come so far. */
    Map<String, Long> outcomes() {
        return new TreeMap<>(outcomes);
    }

    long count(String outcome) {
        return outcomes.getOrDefault(outcome, 0L);
    }

    Set<Call> answered() {
        return Set.copyOf(answered);
    }

    Set<Call> refused() {
        return mayHaveRun.keySet().stream()
                .filter(call -> !mayHaveRun.get(call))
                .collect(Collectors.toSet());
    }

    List<String> mangled() {
        return List.copyOf(mangled);
    }

    /** The calls that were answered since this was last asked, newest first. */
    List<Call> takeNewlyAnswered() {
        List<Call> taken = new ArrayList<>();
        for (int left = newlyAnswered.size(); left > 0; left--) {
            taken.add(0, newlyAnswered.remove());
        }
        return taken;
    }

    /** A token that lasts an hour, each of whose steps lets the agent save anywhere so many times. */
    String sign(String plan, int steps, int uses, Instant issued) {
        String step = "{id: 'save-%d', server: '%s', tool: 'save', arguments: {path: {any: true}}, max_calls: %d}";
        String all = IntStream.range(0, steps)
                .mapToObj(number -> step.formatted(number, Site.SERVER, uses))
                .collect(Collectors.joining(","));
        return issuer.sign(issuer.claims(Site.AGENT, all)
                .put("jti", plan)
                .put("iat", issued.getEpochSecond())
                .put("exp", issued.plus(1, ChronoUnit.HOURS).getEpochSecond()));
    }

    private String sign(String plan) {
        return sign(plan, 1, Call.PLAN_USES, Instant.now());
    }

    private static Reply read(Response response) {
        if (response.status() != 200) {
            return new Reply("http_" + response.status(), null);
        }
        if (response.answers().isEmpty()) {
            return new Reply(NO_ANSWER, null);
        }
        Answer answer = response.answer();
        if (answer.ran()) {
            return new Reply(RAN, answer);
        }
        List<String> codes = answer.codes();
        return new Reply(codes.isEmpty() ? "error_" + answer.message().at("/error/code") : codes.get(0), answer);
    }

    private static boolean saysItDidNotRun(Reply reply) {
        return reply.answer() == null
                ? reply.outcome().startsWith("http_4") || reply.outcome().equals("http_503")
                : List.of("deny", "pending")
                        .contains(reply.answer().decision().path("decision").asString(""));
    }
}
