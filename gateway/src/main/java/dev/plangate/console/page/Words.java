package dev.plangate.console.page;

import dev.plangate.approval.Prompt;
import dev.plangate.catalog.ToolStatus;
import dev.plangate.contract.Consequence;
import java.time.Duration;
import java.time.Instant;

/** The gateway's terms, for someone who is not an engineer. */
final class Words {
    private Words() {}

    static String of(Consequence consequence) {
        return switch (consequence) {
            case READ -> "Only reads";
            case REASON -> "Only works things out";
            case ACT -> "Makes changes";
            case SPEND -> "Spends money";
            case DELETE -> "Deletes things";
        };
    }

    static String of(ToolStatus status) {
        return switch (status) {
            case PENDING -> "New";
            case CHANGED -> "Changed since it was approved";
            case APPROVED -> "Approved";
            case DENIED -> "Denied";
        };
    }

    /** Stands above the policy's own reasons, which are written for agents and admins. */
    static String whyAsked(Prompt prompt) {
        return prompt.sessionOffered()
                ? "Your rules do not let the agent do this on its own."
                : "This is serious enough to need a person's yes each time.";
    }

    static String timeLeft(Instant now, Instant end) {
        long minutes = Duration.between(now, end).toMinutes();
        return minutes < 2
                ? "in a minute or so"
                : minutes < 120 ? "in " + minutes + " minutes" : "in " + minutes / 60 + " hours";
    }
}
