package dev.plangate.rego;

import dev.plangate.contract.Consequence;
import dev.plangate.decision.Reason;
import dev.plangate.document.WireNames;
import dev.plangate.grant.Mode;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.List;
import java.util.stream.Stream;

/** Tightens a stock verdict that is no denial by what an admin's own rules found. */
final class OwnVerdicts {

    private OwnVerdicts() {}

    static Verdict join(Verdict stock, OwnRules.Findings findings, PolicyInput input) {
        if (findings.deny() == null && findings.ask() == null) {
            throw new PolicyException(
                    "neither deny nor ask is defined in " + OwnRules.PACKAGE + "; are your own rules loaded?");
        }
        List<Reason> denials = OwnReason.denials(findings.deny());
        if (!denials.isEmpty()) {
            return denied(denials);
        }
        List<OwnReason> asks = OwnReason.asks(findings.ask());
        if (asks.isEmpty()) {
            return stock;
        }
        List<Reason> reasons = asks.stream().map(OwnReason::reason).toList();
        if (input.access().mode() == Mode.OBSERVE) {
            return with(stock, stock.asks(), stock.sessionOffered(), both(stock.waived(), reasons));
        }
        Value tool = input.value().get("tool");
        if (tool == null) {
            return denied(reasons.stream().map(OwnVerdicts::unaskable).toList());
        }
        boolean session = asks.stream().allMatch(OwnReason::session)
                && (stock.needsPerson() ? stock.sessionOffered() : !asksEveryTime(tool));
        return with(stock, both(stock.asks(), reasons), session, stock.waived());
    }

    private static boolean asksEveryTime(Value tool) {
        return BooleanValue.TRUE.equals(tool.get("requires_human_gate"))
                || (tool.get("consequence") instanceof StringValue tier
                        && WireNames.parse(Consequence.class, tier.text())
                                .filter(Consequence::isIrreversible)
                                .isPresent());
    }

    private static Reason unaskable(Reason ask) {
        return new Reason(
                OwnReason.DENIED,
                ask.argument(),
                ask.message() + " A resource or a prompt cannot wait for a person, so it is refused.",
                ask.rule(),
                null);
    }

    private static Verdict denied(List<Reason> denials) {
        return new Verdict(denials, List.of(), false, null, List.of(), List.of(), true);
    }

    private static Verdict with(Verdict stock, List<Reason> asks, boolean session, List<Reason> waived) {
        return new Verdict(List.of(), asks, session, stock.grant(), stock.approvers(), waived, stock.enforced());
    }

    private static List<Reason> both(List<Reason> first, List<Reason> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
