package dev.plangate.facts;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A plain command must be one by the shell's grammar too, and a destructive one must stay so when it is wrapped. */
public final class CommandOracle {
    /** Blanks, a joined line, an escape, single quotes, double quotes, and a character that is only text. */
    private static final Pattern PIECE = Pattern.compile("(?s)\\G(?:([ \t]+|\n[ \t\n]*\\z)|\\\\\n|\\\\(.)|'([^']*)'"
            + "|\"((?:[^\"\\\\`$]|\\\\.|\\$(?=[ \"]))*+)\"|([^'\"\\\\;&|<>()\n`$]|\\$(?=[ \t\n]|\\z)|\\\\\\z))");

    private static final Pattern BRACE_LIST = Pattern.compile("\\{[^ ]*(,|\\.\\.)[^ ]*\\}");

    private CommandOracle() {}

    public static void check(Input input) {
        CommandFact command = Expect.unless(UnreadableException.class, () -> CommandReader.read("", input.text()))
                .orElse(null);
        if (command == null) {
            return;
        }
        String form = DestructiveCommands.formIn(command);
        var unused = Secrets.maskWords(command.words());
        if (input.isLong() || !command.plain()) {
            return;
        }
        Expect.same(command.words(), shellWords(input.text().replaceFirst("^[ \t\n]+", "")), "reader and shell");
        String quoted = CommandReader.readWords("", command.words()).text();
        Expect.same(CommandReader.read("", quoted).words(), command.words(), "words and their round trip");
        expectDestructive(quoted + " && rm -r out");
        if (form != null && !form.startsWith("DROP")) {
            expectDestructive("cd out; " + quoted);
            expectDestructive("echo $(" + quoted + ")");
        }
    }

    private static void expectDestructive(String text) {
        Expect.that(DestructiveCommands.formIn(CommandReader.read("", text)) != null, "it is destructive", text);
    }

    /** Null for anything but one simple command that nothing is substituted into. */
    private static List<String> shellWords(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder unquoted = new StringBuilder();
        String word = null;
        int end = 0;
        for (Matcher piece = PIECE.matcher(text); piece.find(); end = piece.end()) {
            if (piece.group(1) != null) {
                if (word != null) {
                    words.add(word);
                }
                word = null;
                unquoted.append(' ');
            } else if (!piece.group().equals("\\\n")) {
                if (word == null && piece.group().equals("#")) {
                    return null;
                }
                word = (word == null ? "" : word) + textOf(piece);
                unquoted.append(piece.group(5) == null ? "x" : piece.group(5));
            }
        }
        if (word != null) {
            words.add(word);
        }
        return end == text.length() && !BRACE_LIST.matcher(unquoted).find() ? words : null;
    }

    private static String textOf(Matcher piece) {
        if (piece.group(4) != null) {
            return piece.group(4).replaceAll("\\\\(?:\n|([$`\"\\\\]))", "$1");
        }
        return piece.group(2) != null ? piece.group(2) : piece.group(3) != null ? piece.group(3) : piece.group(5);
    }
}
