package dev.plangate.plan;

import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import java.util.function.Supplier;

/**
 * An argument that breaks a rule.
 *
 * @param argument its concrete name
 * @param fault a clause that follows the name; lazy, because most violations only rule a step out and are never shown
 */
record Violation(String argument, String rule, Supplier<String> fault) {

    Reason toReason(ReasonCode code, String lead, String advice) {
        String message = lead + ": the argument " + SafeText.quote(argument) + " " + fault.get() + ". " + advice;
        return code.because(SafeText.excerpt(argument), message).under(rule);
    }
}
