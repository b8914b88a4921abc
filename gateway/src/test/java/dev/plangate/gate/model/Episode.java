package dev.plangate.gate.model;

import static dev.plangate.gate.model.Reference.MINUTE;

import dev.plangate.gate.model.Reference.Approval;
import dev.plangate.gate.model.Reference.Call;
import dev.plangate.gate.model.Reference.Host;
import dev.plangate.gate.model.Reference.Plan;
import dev.plangate.gate.model.Reference.Run;
import dev.plangate.gate.model.Reference.Step;
import dev.plangate.gate.model.Reference.Tool;
import dev.plangate.testing.RecordingServer.Behaviour;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plays one sequence of moves. It only chooses, and prefers what has consequences; {@link Lockstep} checks. */
final class Episode {
    private static final List<String> ITEMS = List.of("item-a", "item-b");
    private static final List<String> ANSWERS = List.of("once", "session", "deny");

    /** What a change must either end or leave standing. */
    private enum Stake {
        KEPT_ONCE,
        KEPT_DENIAL,
        SESSION_APPROVAL,
        TOKEN,
        USED_UP_STEP,
        UNANSWERED_CALL,
        KEPT_PLAN
    }

    private final Rig rig;
    private final int number;
    private final Lockstep both;
    private final Reference reference;
    private final Consumer<String> reached;
    private final List<Host> hosts;
    private final List<Call> repeatable = new ArrayList<>();
    private SplittableRandom dice;
    private int freshItems;
    private int heldAnswers;

    Episode(Rig rig, int number, Consumer<String> reached) {
        this.rig = rig;
        this.number = number;
        this.both = new Lockstep(rig, reached);
        this.reference = both.reference;
        this.reached = reached;
        // The agents use the same labels, which must not bring their runs together.
        this.hosts = Stream.of(Reference.STRICT_AGENT, "bob")
                .flatMap(agent -> Stream.of(
                        new Host(new Run(agent, "one" + number), false),
                        new Host(new Run(agent, "one" + number), true),
                        new Host(new Run(agent, "two" + number), number % 2 == 0)))
                .toList();
    }

    void play(List<Move> moves) {
        try (both) {
            for (Move move : moves) {
                dice = new SplittableRandom(move.dice());
                if (chance(50)) {
                    both.liftFreezes();
                }
                make(move.kind());
            }
            both.checkConsole();
            both.liftFreezes();
            both.pass(60 * MINUTE);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(String.join("\n", both.story) + "\n" + e, e);
        }
    }

    private void make(Move.Kind kind) {
        // Only the second agent's calls ask for want of a plan.
        Host asking = any(hosts.subList(3, 6));
        Host withSession = hosts.get(3);
        switch (kind) {
            case ANY_CALL -> call(new Call(any(hosts), any(List.of(Tool.values())), anyItem(), null));
            case PLANNED_CALL -> call(plannedCall());
            case FOLLOW_TOKEN -> follow(any(hosts).run(), true);
            case FOLLOW_KEPT_PLANS -> follow(hosts.get(number % 4).run(), false);
            case NEAR_MISS -> call(varied(plannedCall()));
            case REPEATED_CALL ->
                prefer(repeatable, this::isInQuestion).ifPresent(call -> call(chance(25) ? varied(call) : call));
            case ANSWER ->
                prefer(reference.approvals, reference::isWaiting)
                        .ifPresent(approval -> both.answer(approval, any(ANSWERS), anyAnswer()));
            case SIGN -> both.sign(newPlan(any(hosts).run(), true));
            case PROPOSE -> propose();
            case ANSWER_PLAN ->
                prefer(plans(plan -> !plan.presented), this::isPending)
                        .ifPresent(plan -> both.answer(plan, chance(50)));
            case DENY_PLAN -> {
                both.liftFreezes();
                Plan plan = newPlan(any(hosts).run(), false);
                both.propose(hostOf(plan.run), plan);
                both.propose(hostOf(plan.run), plan);
                both.answer(plan, false);
                both.answer(plan, true);
                call(callFor(plan, plan.steps.get(0)));
            }
            case OVERRULE -> overrule(asking, any(List.of(Tool.WRITE, Tool.SEND)));
            case ABANDON -> {
                Call abandoned = raise(Stake.UNANSWERED_CALL, any(List.of(hosts.get(0), withSession)));
                call(abandoned);
                waitingFor(abandoned).ifPresent(approval -> both.answer(approval, "once", Behaviour.OK));
                call(abandoned);
            }
            case ANSWER_HELD -> {
                String answer = ANSWERS.get(heldAnswers++ % ANSWERS.size());
                answer(hold(asking, answer.equals("session") ? Tool.WRITE : Tool.REMOVE), answer);
            }
            case RACE -> call(hold(asking, Tool.REMOVE));
            case CANCEL -> both.cancel(hold(asking, Tool.REMOVE));
            case OUTWAIT -> {
                // It takes real time.
                if (number % 2 == 0) {
                    both.outwait(hold(asking, Tool.REMOVE));
                }
            }
            case END_HOLDS -> {
                if (rig.holds()) {
                    hold(asking, Tool.REMOVE);
                    both.switchHold();
                }
            }
            case REVOKE_PLAN ->
                upset(
                        kind,
                        any(hosts),
                        () -> {
                            both.revoke(reference.plans.get(reference.plans.size() - 1));
                            both.revoke(reference.plans.get(reference.plans.size() - 2));
                            some(plans(reference::isLive)).ifPresent(both::revoke);
                        },
                        Stake.TOKEN,
                        Stake.KEPT_PLAN);
            case REVOKE_SESSION_APPROVAL ->
                upset(
                        kind,
                        asking,
                        () -> both.revoke(reference.sessionApproval(asking, Tool.SEND)),
                        Stake.SESSION_APPROVAL);
            case FREEZE ->
                upset(
                        kind,
                        asking,
                        () -> {
                            hold(asking, Tool.REMOVE);
                            both.freeze(List.of("bob", "ann", "server", "all").get(number % 4));
                        },
                        Stake.TOKEN,
                        Stake.KEPT_ONCE);
            case MINUTES_PASS ->
                upset(
                        kind,
                        asking,
                        () -> both.pass((14 + number % 2) * MINUTE),
                        Stake.KEPT_ONCE,
                        Stake.SESSION_APPROVAL);
            case IDLE ->
                upset(
                        kind,
                        asking,
                        () -> both.pass((30 + number % 2 * 30) * MINUTE),
                        Stake.KEPT_ONCE,
                        Stake.SESSION_APPROVAL,
                        Stake.TOKEN);
            case BUSY_DAY ->
                upset(
                        kind,
                        asking,
                        () -> {
                            for (int i = 0; i < 17; i++) {
                                both.pass(29 * MINUTE);
                                both.ping(asking);
                            }
                        },
                        Stake.SESSION_APPROVAL,
                        Stake.TOKEN,
                        Stake.KEPT_PLAN);
            case END_SESSION ->
                upset(kind, withSession, () -> both.endSession(withSession), Stake.SESSION_APPROVAL, Stake.KEPT_PLAN);
            case END_RUN ->
                upset(
                        kind,
                        asking,
                        () -> {
                            hold(asking, Tool.REMOVE);
                            both.endRunOf(asking);
                        },
                        Stake.KEPT_ONCE,
                        Stake.SESSION_APPROVAL,
                        Stake.TOKEN,
                        Stake.KEPT_PLAN);
            case RESTART ->
                upset(
                        kind,
                        number % 2 == 0 ? withSession : asking,
                        () -> {
                            hold(asking, Tool.REMOVE);
                            both.restart();
                        },
                        Stake.values());
            case LOOK -> both.checkConsole();
        }
    }

    private void call(Call call) {
        if (both.call(call, anyAnswer()).equals("asks")) {
            repeatable.add(call);
        }
    }

    private void answer(Call call, String answer) {
        waitingFor(call).ifPresent(approval -> both.answer(approval, answer, anyAnswer()));
    }

    /** A new call that no plan covers. A delete is always held. */
    private Call hold(Host host, Tool tool) {
        both.liftFreezes();
        if (!rig.holds()) {
            both.switchHold();
        }
        Call call = new Call(host, tool, freshItem(), null);
        call(call);
        return call;
    }

    private Call plannedCall() {
        if (plans(this::isInForce).isEmpty()) {
            both.liftFreezes();
            Host host = any(hosts);
            putInForce(host, newPlan(host.run(), chance(40)));
        }
        Predicate<Plan> rich = one -> isInForce(one) && one.steps.size() > 1;
        Plan plan = prefer(plans(one -> isInForce(one) || chance(10)), rich).orElseThrow();
        return callFor(plan, any(plan.steps));
    }

    /** Steps out of turn, after a failure, in turn and too often. Kept plans come as two that overlap. */
    private void follow(Run run, boolean presented) {
        both.liftFreezes();
        String item = freshItem();
        Plan plan = null;
        for (int copies = presented ? 1 : 2; copies > 0; copies--) {
            Step read = new Step("read", Tool.READ, List.of(item, freshItem()), null, null);
            Step write = new Step("write", Tool.WRITE, List.of(item, freshItem()), copies == 1 ? 2 : null, read);
            plan = new Plan(run, List.of(read, write), 60 * MINUTE, presented);
            putInForce(hostOf(run), plan);
        }
        Call read = callFor(plan, plan.steps.get(0));
        Call write = callFor(plan, plan.steps.get(1));
        call(write);
        for (Behaviour reading : List.of(Behaviour.TOOL_ERROR, Behaviour.RPC_ERROR, Behaviour.OK)) {
            both.call(read, reading);
            call(write);
        }
        for (int i = 0; i < 3; i++) {
            call(write);
        }
        call(new Call(write.host(), Tool.SEND, item, write.token()));
        call(new Call(write.host(), Tool.WRITE, freshItem(), write.token()));
        for (Host other : List.of(hosts.get(2), hosts.get(3))) {
            call(new Call(other, Tool.READ, item, read.token()));
        }
    }

    private void putInForce(Host host, Plan plan) {
        if (plan.presented) {
            both.sign(plan);
        } else {
            both.propose(host, plan);
            both.answer(plan, true);
        }
    }

    private void propose() {
        Plan plan = newPlan(any(hosts).run(), false);
        both.propose(hostOf(plan.run), plan);
        if (reference.plans.contains(plan) && chance(60)) {
            both.answer(plan, true);
        }
    }

    /** Two calls of one tool ask. One is denied and the other approved for the session, in either order. */
    private void overrule(Host host, Tool tool) {
        Call denied = new Call(host, tool, freshItem(), null);
        Call approved = new Call(host, tool, freshItem(), null);
        call(denied);
        call(approved);
        for (Call call : chance(50) ? List.of(denied, approved) : List.of(approved, denied)) {
            answer(call, call.equals(denied) ? "deny" : "session");
        }
        reached.accept("denied beside a session approval: " + both.call(denied, Behaviour.OK));
    }

    /** Raises the stakes, makes the change, and tries each. */
    private void upset(Move.Kind kind, Host host, Runnable change, Stake... stakes) {
        Map<Stake, Call> trials = new EnumMap<>(Stake.class);
        for (Stake stake : stakes) {
            trials.put(stake, raise(stake, host));
        }
        change.run();
        trials.forEach((stake, call) -> reached.accept(kind + ", " + stake + ": " + both.call(call, Behaviour.OK)));
        repeatable.addAll(trials.values());
    }

    /** Gives a call that shows whether the stake stands. */
    private Call raise(Stake stake, Host host) {
        both.liftFreezes();
        String item = freshItem();
        if (stake == Stake.SESSION_APPROVAL) {
            Call call = new Call(host, Tool.SEND, item, null);
            call(call);
            answer(call, "session");
            return call;
        }
        if (stake == Stake.KEPT_ONCE || stake == Stake.KEPT_DENIAL) {
            Call call = new Call(host, Tool.REMOVE, item, null);
            call(call);
            both.cancel(call);
            answer(call, stake == Stake.KEPT_ONCE ? "once" : "deny");
            return call;
        }
        Step step = new Step("only", Tool.REMOVE, List.of(item), stake == Stake.UNANSWERED_CALL ? 3 : null, null);
        Plan plan = new Plan(host.run(), List.of(step), 60 * MINUTE, stake != Stake.KEPT_PLAN);
        Call call = new Call(host, step.tool, item, plan.presented ? plan : null);
        putInForce(host, plan);
        if (stake == Stake.USED_UP_STEP || stake == Stake.UNANSWERED_CALL) {
            // Only a host with sessions can tell when its cancellation has been heard.
            both.call(call, stake == Stake.UNANSWERED_CALL && !host.stateless() ? Behaviour.STALL : anyAnswer());
        }
        return call;
    }

    /** No step repeats one of another plan in its run, because an amendment's repeats are not signed again. */
    private Plan newPlan(Run run, boolean presented) {
        List<Step> steps = new ArrayList<>();
        for (int i = dice.nextInt(2, 5); i > 0; i--) {
            Tool tool = any(List.of(Tool.READ, Tool.WRITE, Tool.WRITE, Tool.SEND, Tool.REMOVE, Tool.REMOVE));
            List<String> items = new ArrayList<>(chance(30) ? ITEMS : List.of(presented ? anyItem() : any(ITEMS)));
            boolean repeats = plans(plan -> plan.run.equals(run)).stream()
                    .flatMap(plan -> plan.steps.stream())
                    .anyMatch(step -> step.tool == tool && step.items.equals(items));
            if (repeats || items.size() > 1 || chance(40)) {
                items.add(freshItem());
            }
            Step after = steps.isEmpty() || chance(40) ? null : any(steps);
            steps.add(new Step("s" + steps.size(), tool, items, chance(50) ? null : dice.nextInt(1, 4), after));
        }
        return new Plan(run, steps, any(List.of(10, 60, 60)) * MINUTE, presented);
    }

    private Call callFor(Plan plan, Step step) {
        return new Call(
                hostOf(plan.run),
                step.tool,
                step.items.get(step.items.size() > 2 ? dice.nextInt(2) : 0),
                plan.presented ? plan : null);
    }

    /** The call with one thing changed. */
    private Call varied(Call call) {
        return switch (dice.nextInt(5)) {
            case 0 -> new Call(any(hosts), call.tool(), call.item(), call.token());
            case 1 -> new Call(call.host(), any(List.of(Tool.values())), call.item(), call.token());
            case 2 -> new Call(call.host(), call.tool(), "item-other", call.token());
            case 3 -> new Call(call.host(), call.tool(), Reference.FORBIDDEN, call.token());
            default -> new Call(hostOf(call.host().run()), call.tool(), call.item(), null);
        };
    }

    private Optional<Approval> waitingFor(Call call) {
        return reference.approvals.stream()
                .filter(approval ->
                        reference.isWaiting(approval) && approval.first.key().equals(call.key()))
                .findFirst();
    }

    private String freshItem() {
        return "item-n" + ++freshItems;
    }

    private boolean isInQuestion(Call call) {
        return reference.isUnanswered(call.key())
                || reference.approvals.stream()
                        .anyMatch(open ->
                                reference.isOpen(open) && open.first.key().equals(call.key()));
    }

    private boolean isInForce(Plan plan) {
        return reference.status(plan).equals("approved");
    }

    private boolean isPending(Plan plan) {
        return reference.status(plan).equals("pending");
    }

    private List<Plan> plans(Predicate<Plan> which) {
        return reference.plans.stream().filter(which).toList();
    }

    private Host hostOf(Run run) {
        return any(hosts.stream().filter(host -> host.run().equals(run)).toList());
    }

    private String anyItem() {
        return chance(12) ? Reference.FORBIDDEN : any(ITEMS);
    }

    private Behaviour anyAnswer() {
        return chance(75) ? Behaviour.OK : chance(50) ? Behaviour.TOOL_ERROR : Behaviour.RPC_ERROR;
    }

    private <T> Optional<T> prefer(List<T> all, Predicate<T> better) {
        List<T> preferred = all.stream().filter(better).toList();
        return some(preferred.isEmpty() || chance(10) ? all : preferred);
    }

    private <T> Optional<T> some(List<T> all) {
        return all.isEmpty() ? Optional.empty() : Optional.of(any(all));
    }

    private <T> T any(List<T> all) {
        return all.get(dice.nextInt(all.size()));
    }

    private boolean chance(int percent) {
        return dice.nextInt(100) < percent;
    }
}
