package dev.plangate.facts;

import java.util.List;

/** Splits a command into shell words. */
public final class CommandReader {
    private CommandReader() {}

    /** Throws {@link UnreadableException}. */
    public static CommandFact read(String argument, String text) {
        boolean plain = text.chars().noneMatch(c -> ";&|<>()$`\n=".indexOf(c) >= 0);
        return new CommandFact(argument, text, List.of(text.strip().split(" +", -1)), plain);
    }
}
