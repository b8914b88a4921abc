package dev.plangate.facts;

import dev.plangate.contract.Argument;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import dev.plangate.decision.ReasonCode;
import java.math.BigDecimal;
import java.util.ArrayList;
import tools.jackson.databind.JsonNode;

/** Reads each argument that has a role. */
public final class FactExtractor {
    private FactExtractor() {}

    /** Takes the arguments as judged, with defaults filled in. */
    public static Facts extract(Tool tool, JsonNode arguments, PathContext context) {
        Facts facts = new Facts(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>());
        tool.contract().roles().forEach((name, role) -> {
            for (Argument item : name.selectItems(arguments)) {
                try {
                    read(item.name(), item.value().asString(""), role, context, facts);
                } catch (IllegalArgumentException e) {
                    facts.unreadable().add(ReasonCode.ARGUMENTS_INVALID.because(item.name(), "It is unreadable."));
                }
            }
        });
        return facts;
    }

    /** Whether {@link #extract} may block on the disk, and so must stay off an event loop. */
    public static boolean touchesDisk(Tool tool, PathContext context) {
        return context.local() && tool.contract().roles().values().stream().anyMatch(Role::isPath);
    }

    private static void read(String name, String text, Role role, PathContext context, Facts facts) {
        switch (role) {
            case READ_PATH, WRITE_PATH ->
                facts.paths().add(new PathFact(name, role == Role.WRITE_PATH, PathReader.read(text, context)));
            case URL -> facts.urls().add(UrlReader.read(name, text));
            case RECIPIENT -> facts.recipients().add(new RecipientFact(name, RecipientReader.read(text)));
            case COMMAND -> facts.commands().add(CommandReader.read(name, text));
            case RESOURCE -> facts.resources().add(new ResourceFact(name, text));
            case AMOUNT -> facts.amounts().add(new AmountFact(name, new BigDecimal(text)));
            case GATE, PAYLOAD -> {}
        }
    }
}
