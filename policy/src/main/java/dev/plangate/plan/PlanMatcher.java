package dev.plangate.plan;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.facts.Call;
import dev.plangate.facts.FactExtractor;
import dev.plangate.facts.PathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the steps of a plan that cover a call. */
public final class PlanMatcher {
    private static final int MOST_REASONS = 10;

    private PlanMatcher() {}

    /** Blocks on the disk when {@link #touchesDisk} says so. */
    public static Match match(SignedPlan signed, Call call, MatchContext context) {
        Plan plan = signed.plan();
        Tool tool = call.tool();
        CallValues values =
                new CallValues(call, (step, value) -> context.results().held(signed, step, value, call));
        List<Match.CoveringStep> covering = new ArrayList<>(1);
        List<StepFit> others = new ArrayList<>(0);
        for (Step step : plan.stepsThatMayCover(values)) {
            StepFit fit = new StepFit(step, values);
            if (fit.covers() && !step.hasLapsedFor(tool, context.serverDigest())) {
                covering.add(covering(plan, fit, call));
            } else {
                others.add(fit);
            }
        }
        if (!covering.isEmpty()) {
            return new Match.Covered(List.copyOf(covering));
        }
        List<Step> naming = plan.stepsFor(tool.server(), tool.name());
        return naming.isEmpty() ? unplanned(plan, tool) : citingNearest(naming, others, values, context);
    }

    /**
     * Whether making the {@link Call} or matching it may block on the disk, and so must stay off an event loop. This
     * says yes more often than {@link FactExtractor#touchesDisk}, since {@code under} makes a path of any argument.
     */
    public static boolean touchesDisk(SignedPlan signed, Tool tool, PathContext paths) {
        if (FactExtractor.touchesDisk(tool, paths)) {
            return true;
        }
        if (!paths.local()) {
            return false;
        }
        for (Step step : signed.plan().stepsFor(tool.server(), tool.name())) {
            if (step.arguments().touchesDisk(paths)) {
                return true;
            }
            for (Within entry : step.within()) {
                if (entry.arguments().touchesDisk(paths)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Match.CoveringStep covering(Plan plan, StepFit fit, Call call) {
        Step step = fit.step();
        Integer maxCalls = step.maxCalls();
        if (maxCalls == null && call.consequence().isMutating()) {
            maxCalls = 1;
        }
        return new Match.CoveringStep(
                step.id(), maxCalls, step.after(), plan.isAwaited(step), fit.fixesEveryArgument());
    }

    private static Match unplanned(Plan plan, Tool tool) {
        Map<String, Step> planned = new LinkedHashMap<>();
        for (Step step : plan.steps()) {
            step.tools().forEach(name -> planned.putIfAbsent(step.server() + "/" + name, step));
        }
        String called = tool.server() + "/" + tool.name();
        String nearestTool = Spelling.nearest(called, planned.keySet()).orElseThrow();
        Step step = planned.getOrDefault(nearestTool, plan.steps().get(0));
        return refused(
                step,
                "steps",
                "No step of the plan uses the tool " + SafeText.quote(called) + ". The nearest is the step "
                        + SafeText.quote(step.id()) + ", which uses " + SafeText.quote(nearestTool)
                        + ". Keep to the planned tools (" + Names.listed(planned.keySet(), SafeText::excerpt)
                        + "), or get a plan signed that includes this one.");
    }

    /**
     * The nearest step is the first of those with the fewest violations.
     *
     * @param tried some of the steps, in their order; the others are known to have a violation
     */
    private static Match citingNearest(List<Step> steps, List<StepFit> tried, CallValues values, MatchContext context) {
        Step nearest = steps.get(0);
        List<Violation> fewest = List.of();
        int least = Integer.MAX_VALUE;
        int next = 0;
        for (Step step : steps) {
            boolean wasTried =
                    next < tried.size() && tried.get(next).step().id().equals(step.id());
            if (wasTried || least > 1) {
                List<Violation> violations = (wasTried ? tried.get(next++) : new StepFit(step, values)).violations();
                if (violations.size() < least) {
                    nearest = step;
                    fewest = violations;
                    least = violations.size();
                }
            }
        }
        Tool tool = values.call().tool();
        return nearest.hasLapsedFor(tool, context.serverDigest())
                ? lapsed(nearest, tool)
                : mismatched(nearest.id(), fewest);
    }

    private static Match lapsed(Step step, Tool tool) {
        return refused(
                step,
                step.rule() + ".digests",
                "The plan's step " + SafeText.quote(step.id()) + " has lapsed: the definition, contract or server of "
                        + SafeText.quote(tool.server() + "/" + tool.name())
                        + " has changed since it was signed. Get a plan signed for the tool as it is now.");
    }

    private static Match refused(Step step, String rule, String message) {
        return new Match.Refused(
                step.id(), List.of(ReasonCode.PLAN_TOOL.because(message).under(rule)));
    }

    private static Match mismatched(String id, List<Violation> violations) {
        List<Reason> reasons = violations.stream()
                .limit(MOST_REASONS)
                .map(violation -> violation.toReason(
                        ReasonCode.PLAN_ARGUMENT,
                        "The plan's nearest step, " + SafeText.quote(id) + ", does not cover this call",
                        "Change the call to fit the step, or get a plan signed that covers it."))
                .toList();
        return new Match.Refused(id, reasons);
    }
}
