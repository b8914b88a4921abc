package dev.plangate.gate.model;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the manual says of plans, approvals, sessions and freezes, with no store, threads or policy engine. It shares no
 * code with the gateway. It knows nothing of restarts, because they must change nothing. Times are milliseconds.
 */
final class Reference {
    /** Its grant has {@code plans: required}. The other agent's has {@code optional}. */
    static final String STRICT_AGENT = "ann";

    /** No grant allows this item. */
    static final String FORBIDDEN = "secret";

    static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final long TO_ANSWER = 15 * MINUTE;
    private static final long IDLE = 30 * MINUTE;
    private static final long HOUR = 60 * MINUTE;
    private static final long LONGEST_SESSION = 8 * HOUR;

    /** A read, two acts and a delete. */
    enum Tool {
        READ,
        WRITE,
        SEND,
        REMOVE;

        String wireName() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Why a person is asked. */
    enum Question {
        UNPLANNED,
        DELETES,
        REPEATS
    }

    record Run(String agent, String label) {}

    record Host(Run run, boolean stateless) {}

    /** Calls with equal keys are "the same call". */
    record Key(Run run, Tool tool, String item) {}

    record Call(Host host, Tool tool, String item, @Nullable Plan token) {
        Key key() {
            return new Key(host.run(), tool, item);
        }
    }

    static final class Step {
        final String id;
        final Tool tool;
        final List<String> items;
        final @Nullable Integer maxCalls;
        final @Nullable Step after;
        int uses;
        boolean succeeded;

        /** A step with one item fixes it with {@code equals}. */
        Step(String id, Tool tool, List<String> items, @Nullable Integer maxCalls, @Nullable Step after) {
            this.id = id;
            this.tool = tool;
            this.items = items;
            this.maxCalls = maxCalls;
            this.after = after;
        }

        boolean covers(Call call) {
            return tool == call.tool() && items.contains(call.item());
        }

        boolean isInTurn() {
            return after == null || after.succeeded;
        }

        boolean isUsedUp() {
            return maxCalls != null ? uses >= maxCalls : tool != Tool.READ && uses >= 1;
        }
    }

    static final class Plan {
        final Run run;
        final List<Step> steps;
        final long life;
        final boolean presented;
        String state = "pending";
        long ends;

        Plan(Run run, List<Step> steps, long life, boolean presented) {
            this.run = run;
            this.steps = steps;
            this.life = life;
            this.presented = presented;
        }
    }

    static final class Approval {
        final Call first;
        final Set<Question> shown;
        final long expires;
        Session session;

        @Nullable
        String answer;

        long answered;
        boolean used;

        Approval(Call first, Set<Question> shown, long expires) {
            this.first = first;
            this.shown = shown;
            this.expires = expires;
        }
    }

    static final class Session {
        final List<Approval> grants = new ArrayList<>();
        long began;
        long seen;
        boolean ended;
    }

    sealed interface Verdict {}

    /** The gateway must give one or more of these codes, and no other. */
    record Refused(Set<String> codes) implements Verdict {
        Refused(String code) {
            this(Set.of(code));
        }
    }

    record Asks(Approval approval, Set<Question> questions, boolean planned) implements Verdict {}

    /** {@code inTurn} are the steps for which its success would count. */
    record Runs(String decision, @Nullable Step charged, List<Step> inTurn) implements Verdict {}

    final List<Plan> plans = new ArrayList<>();
    final List<Approval> approvals = new ArrayList<>();
    final Map<Host, Session> sessions = new LinkedHashMap<>();
    /** Agents' names, "server" or "all". */
    final Set<String> frozen = new HashSet<>();

    long now;
    private final List<Plan> keptOldestFirst = new ArrayList<>();
    private final Map<Key, Long> unanswered = new HashMap<>();

    /** {@code woken} is the yes that ended this call's hold, if one did. */
    Verdict judge(Call call, @Nullable Approval woken) {
        Plan token = call.token();
        if (isFrozen(call.host().run()) || frozen.contains("server")) {
            return new Refused("frozen");
        }
        if (token != null && (!token.run.agent().equals(call.host().run().agent()) || now >= token.ends)) {
            return new Refused("plan_invalid");
        }
        List<Plan> inPlay = token != null
                ? List.of(token)
                : keptOldestFirst.stream()
                        .filter(plan -> plan.run.equals(call.host().run()))
                        .toList();
        List<Step> inTurn = stepsInForce(inPlay).stream()
                .filter(step -> step.covers(call) && step.isInTurn())
                .toList();
        Step charged =
                inTurn.stream().filter(step -> !step.isUsedUp()).findFirst().orElse(null);

        Set<String> faults = new HashSet<>();
        if (charged == null && (token != null || call.host().run().agent().equals(STRICT_AGENT))) {
            faults.addAll(whyNoStep(call, inPlay));
        }
        if (call.item().equals(FORBIDDEN)) {
            faults.add("argument_denied");
        }
        if (!faults.isEmpty()) {
            return new Refused(faults);
        }

        Set<Question> questions = questions(call, charged);
        String decision = "allow";
        if (woken != null || !questions.isEmpty()) {
            Approval open = approvals.stream()
                    .filter(approval -> isOpen(approval) && approval.first.key().equals(call.key()))
                    .findFirst()
                    .orElse(null);
            Approval yes = woken != null && woken.shown.containsAll(questions) ? woken : null;
            if (yes == null && open != null && "deny".equals(open.answer)) {
                open.used = true;
                return new Refused("approval_denied");
            }
            if (yes == null && questions.equals(Set.of(Question.UNPLANNED))) {
                yes = sessionApproval(call.host(), call.tool());
            }
            if (yes == null && open != null && open.answer != null) {
                open.used = true;
                yes = open.shown.containsAll(questions) ? open : null;
            }
            if (yes == null) {
                return new Asks(openOrJoin(open, call, questions), questions, charged != null);
            }
            yes.used = true;
            decision = "once".equals(yes.answer) ? "approve-once" : "approve-for-session";
        }
        if (charged == null) {
            return new Runs(decision, null, List.of());
        }
        charged.uses++;
        return new Runs(decision, charged, inTurn);
    }

    private Set<Question> questions(Call call, @Nullable Step charged) {
        Set<Question> questions = EnumSet.noneOf(Question.class);
        if (call.tool() == Tool.REMOVE && (charged == null || charged.items.size() > 1)) {
            questions.add(Question.DELETES);
        } else if (call.tool() != Tool.READ && charged == null) {
            questions.add(Question.UNPLANNED);
        }
        if (isUnanswered(call.key())) {
            questions.add(Question.REPEATS);
        }
        return questions;
    }

    /** The manual leaves open which of several near steps is cited. */
    private Set<String> whyNoStep(Call call, List<Plan> inPlay) {
        List<Step> steps = stepsInForce(inPlay);
        Set<String> codes = new HashSet<>();
        steps.stream()
                .filter(step -> step.covers(call))
                .forEach(step -> codes.add(step.isInTurn() ? "plan_exhausted" : "plan_order"));
        if (!codes.isEmpty()) {
            return codes;
        }
        for (Plan ended : inPlay) {
            if (ended.steps.stream().anyMatch(step -> step.covers(call))) {
                if (now < ended.ends + HOUR - MINUTE) {
                    return Set.of("plan_invalid");
                }
                codes.add("plan_invalid");
            }
        }
        if (call.token() != null && steps.isEmpty()) {
            return Set.of("plan_invalid", "plan_tool", "plan_argument");
        }
        boolean namesTool = steps.stream().anyMatch(step -> step.tool == call.tool());
        codes.add(steps.isEmpty() ? "plan_required" : namesTool ? "plan_argument" : "plan_tool");
        return codes;
    }

    private Approval openOrJoin(@Nullable Approval open, Call call, Set<Question> questions) {
        if (open == null || open.used) {
            open = new Approval(call, questions, now + TO_ANSWER);
            approvals.add(open);
        }
        open.session = sessions.get(call.host());
        return open;
    }

    /** What becomes of a held call when its approval is answered. */
    Verdict wake(Call call, Asks held) {
        Approval approval = held.approval();
        if ("deny".equals(approval.answer)) {
            approval.used = true;
            return new Refused("approval_denied");
        }
        boolean asShown = approval.shown.containsAll(held.questions());
        approval.used |= !asShown;
        boolean spent = approval.used && "once".equals(approval.answer);
        return judge(call, asShown && !spent ? approval : null);
    }

    void finish(Call call, Runs runs, boolean succeeded, boolean hostHeard) {
        runs.inTurn().forEach(step -> step.succeeded |= succeeded);
        if (hostHeard) {
            unanswered.remove(call.key());
        } else if (call.tool() != Tool.READ) {
            unanswered.put(call.key(), now);
        }
    }

    /** Gives the console's status code. */
    int answer(Approval approval, String answer) {
        if (!isWaiting(approval)) {
            return 409;
        }
        if (answer.equals("session")) {
            if (!approval.shown.equals(Set.of(Question.UNPLANNED))) {
                return 400;
            }
            approval.session.grants.add(approval);
            approval.used = true;
        }
        approval.answer = answer;
        approval.answered = now;
        return 200;
    }

    void add(Plan plan) {
        plans.add(plan);
        plan.state = plan.presented ? "approved" : "pending";
        plan.ends = now + (plan.presented ? plan.life : TO_ANSWER);
    }

    /** Gives the console's status code. */
    int answer(Plan plan, boolean approved) {
        if (!status(plan).equals("pending")) {
            return 409;
        }
        plan.state = approved ? "approved" : "denied";
        if (approved) {
            plan.ends = now + plan.life;
            keptOldestFirst.add(plan);
        }
        return 200;
    }

    void revoke(Plan plan) {
        plan.state = "revoked";
    }

    void end(Run run) {
        plans.stream()
                .filter(plan -> !plan.presented && plan.run.equals(run) && isLive(plan))
                .forEach(this::revoke);
        approvals.forEach(
                approval -> approval.used |= approval.first.host().run().equals(run));
        sessions.forEach((host, session) -> session.ended |= host.run().equals(run));
    }

    /** A request comes from this host. False when its session has ended or never was, and a new one begins. */
    boolean hearFrom(Host host) {
        Session session = sessions.get(host);
        boolean lasts = session != null && lasts(host, session);
        if (!lasts) {
            // A stateless host's session is its run, so what waits in the old one goes on in the new one.
            session = session != null && host.stateless() ? session : new Session();
            session.grants.clear();
            session.ended = false;
            session.began = now;
            sessions.put(host, session);
        }
        session.seen = now;
        return lasts;
    }

    boolean lasts(Host host, Session session) {
        return !session.ended
                && now - session.seen <= IDLE
                && !(host.stateless() && now - session.began >= LONGEST_SESSION);
    }

    @Nullable
    Approval sessionApproval(Host host, Tool tool) {
        return sessions.get(host).grants.stream()
                .filter(grant -> grant.first.tool() == tool && now - grant.answered < LONGEST_SESSION)
                .findFirst()
                .orElse(null);
    }

    String status(Plan plan) {
        return Set.of("pending", "approved").contains(plan.state) && now >= plan.ends ? "expired" : plan.state;
    }

    boolean isLive(Plan plan) {
        return Set.of("pending", "approved").contains(status(plan));
    }

    boolean isFrozen(Run run) {
        return frozen.contains("all") || frozen.contains(run.agent());
    }

    boolean isOpen(Approval approval) {
        return !approval.used && now < approval.expires;
    }

    boolean isWaiting(Approval approval) {
        return isOpen(approval) && approval.answer == null;
    }

    boolean isUnanswered(Key key) {
        return unanswered.containsKey(key) && now - unanswered.get(key) < HOUR;
    }

    private List<Step> stepsInForce(List<Plan> inPlay) {
        return inPlay.stream()
                .filter(plan -> status(plan).equals("approved"))
                .flatMap(plan -> plan.steps.stream())
                .toList();
    }
}
