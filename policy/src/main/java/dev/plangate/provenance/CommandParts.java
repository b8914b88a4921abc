package dev.plangate.provenance;

import dev.plangate.facts.CommandFact;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What text may have supplied of a command that the agent then chained, wrapped or redirected. */
final class CommandParts {
    private static final int MOST_WRAPPER_WORDS = 8;
    private static final Set<String> WRAPPERS = Set.of(
            "bash", "command", "dash", "doas", "env", "eval", "exec", "nice", "nohup", "sh", "sudo", "time", "timeout",
            "zsh");

    private CommandParts() {}

    /** Each command of its chain: as it stands, and without its redirections and what only runs it. */
    static List<String> commands(CommandFact fact) {
        String text = fact.text();
        List<String> commands = new ArrayList<>(2);
        for (int start = 0, end = 0; end < text.length(); start = ++end) {
            while (end < text.length() && (fact.plain() || ";&|\n`(".indexOf(text.charAt(end)) < 0)) {
                end++;
            }
            String whole = text.substring(start, end).strip();
            commands.add(whole);
            String direct = withoutRedirections(whole);
            String bare = withoutWrappers(direct);
            // What is left of "sh build.sh" is a file's name, and no command.
            for (String part : List.of(direct, bare)) {
                if (part.contains(" ") && !part.equals(commands.get(commands.size() - 1))) {
                    commands.add(part);
                }
            }
        }
        return commands;
    }

    /** Its words, and of {@code --out=VALUE} the value. An installed program is nobody's target. */
    static List<String> values(CommandFact fact) {
        List<String> values = new ArrayList<>(fact.words());
        if (!values.isEmpty() && values.get(0).contains("bin/")) {
            values.remove(0);
        }
        values.replaceAll(word -> {
            int sign = word.indexOf('=');
            return sign > 0 && word.lastIndexOf('/', sign) < 0 && word.lastIndexOf('@', sign) < 0
                    ? word.substring(sign + 1)
                    : word;
        });
        return values;
    }

    private static String withoutRedirections(String command) {
        for (int at = 0; at < command.length(); at++) {
            if (command.charAt(at) == '>' || command.charAt(at) == '<') {
                boolean numbered = at > 1 && Character.isDigit(command.charAt(at - 1)) && command.charAt(at - 2) == ' ';
                return command.substring(0, numbered ? at - 1 : at).strip();
            }
        }
        return command;
    }

    private static String withoutWrappers(String command) {
        int start = 0;
        for (int count = 0, end; count < MOST_WRAPPER_WORDS && (end = command.indexOf(' ', start)) > start; count++) {
            String word = command.substring(start, end);
            boolean isOption = count > 0 && (word.charAt(0) == '-' || Character.isDigit(word.charAt(0)));
            if (!isOption && !word.contains("=") && !WRAPPERS.contains(word.substring(word.lastIndexOf('/') + 1))) {
                break;
            }
            start = end + 1;
        }
        return command.substring(start);
    }
}
