package dev.plangate.console.page;

import dev.plangate.approval.Prompt;
import dev.plangate.catalog.ToolStatus;
import dev.plangate.contract.Consequence;
import dev.plangate.document.Plurals;
import dev.plangate.document.WireNames;
import dev.plangate.identity.Person;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Collectors;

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

    static String ability(Consequence consequence) {
        return switch (consequence) {
            case READ -> "Can read";
            case REASON -> "Can work things out";
            case ACT -> "Can make changes";
            case SPEND -> "Can spend money";
            case DELETE -> "Can delete";
        };
    }

    static String of(ToolStatus status) {
        return switch (status) {
            case PENDING -> "New";
            case CHANGED -> "Changed since it was approved";
            case APPROVED -> "Approved";
            case BLOCKED -> "Blocked by review";
            case DENIED -> "Denied";
        };
    }

    /** Stands above the policy's own reasons, which are written for agents and admins. */
    static String whyAsked(Prompt prompt) {
        return prompt.sessionOffered()
                ? "Your rules do not let the agent do this on its own."
                : "This is serious enough to need a person's yes each time.";
    }

    /** Such as "in 14 minutes" or "3 hours ago". */
    static String relative(Instant now, Instant moment) {
        Duration apart = Duration.between(now, moment).abs();
        if (moment.isAfter(now)) {
            return apart.toMinutes() < 1 ? "in under a minute" : "in " + span(apart);
        }
        return apart.toMinutes() < 1 ? "just now" : span(apart) + " ago";
    }

    /** Exact, in the largest unit that divides it. */
    static String length(Duration length) {
        long seconds = length.toSeconds();
        if (seconds % 60 != 0 || seconds == 0) {
            return count(seconds, "second");
        }
        if (seconds % 3600 != 0) {
            return count(length.toMinutes(), "minute");
        }
        return length.toHours() > 24 && length.toHoursPart() == 0
                ? count(length.toDays(), "day")
                : count(length.toHours(), "hour");
    }

    static String count(long number, String thing) {
        return String.format(Locale.ROOT, "%,d %s", number, Plurals.noun(number, thing));
    }

    /** For a query or a step of a path, where a plus sign would not stand for a space. */
    static String inLink(String value) {
        return URLEncoder.encode(value, StandardCharsets.UTF_8).replace("+", "%20");
    }

    static String roles(Person person) {
        return person.roles().stream().sorted().map(WireNames::of).collect(Collectors.joining(", "));
    }

    private static String span(Duration length) {
        if (length.toMinutes() < 120) {
            return count(length.toMinutes(), "minute");
        }
        return length.toHours() < 48 ? count(length.toHours(), "hour") : count(length.toDays(), "day");
    }
}
