package dev.plangate.facts;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Splits a command into words as a POSIX shell does, and notices whatever makes it more than words. */
final class CommandReader {
    private static final int MAX_LENGTH = 1 << 20;
    private static final String OPERATORS = ";&|<>()\n";

    private final String text;
    /** Where the white space at the end starts. Only a backslash makes any of that a part of the command. */
    private final int end;

    private final boolean marksQuotedOperators;
    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private boolean inWord;
    private boolean inBraces;
    private boolean plain = true;
    private int position;

    private CommandReader(String text, boolean marksQuotedOperators) {
        String trimmed = text.trim();
        this.text = text;
        this.position = text.indexOf(trimmed);
        this.end = position + trimmed.length();
        this.marksQuotedOperators = marksQuotedOperators;
    }

    /** Throws {@link UnreadableException}. */
    static CommandFact read(String argument, String text) {
        CommandReader reader = new CommandReader(checked(text), false);
        reader.readAll();
        return fact(argument, text, reader.words, reader.plain);
    }

    /**
     * For text inside a command, which is only searched and so is never refused.
     *
     * @param marksQuotedOperators whether a word such as {@code \;} gets quotes, to tell it from the operator
     */
    static List<String> wordsOf(String text, boolean marksQuotedOperators) {
        CommandReader reader = new CommandReader(text, marksQuotedOperators);
        reader.plain = false;
        reader.readAll();
        return reader.words;
    }

    /** Some servers join the words and hand them to a shell, so a word with an operator is not plain. */
    static CommandFact readWords(String argument, List<String> words) {
        String text = checked(words.stream().map(CommandReader::quote).collect(Collectors.joining(" ")));
        return fact(argument, text, words, words.stream().noneMatch(word -> Texts.containsAny(word, ";&|<>\n`$")));
    }

    private static CommandFact fact(String argument, String text, List<String> words, boolean onlyText) {
        if (words.isEmpty()) {
            throw new UnreadableException("it is empty; send a command");
        }
        // A first word with a space could pass for two; the other marks start a prefix or hide the program's name.
        String program = words.get(0);
        boolean plain = onlyText
                && !program.isEmpty()
                && !Texts.containsAny(program, " \t=!*?{(")
                && text.chars().noneMatch(c -> Character.isISOControl(c) && c != '\t' && c != '\n');
        return new CommandFact(argument, text, List.copyOf(words), plain);
    }

    private void readAll() {
        while (position < end) {
            readNext();
        }
        endWord();
    }

    private void readNext() {
        char c = text.charAt(position++);
        if (c == ' ' || c == '\t') {
            endWord();
        } else if (OPERATORS.indexOf(c) >= 0) {
            plain = false;
            endWord();
            words.add(String.valueOf(c));
        } else if (c == '\'' || c == '"') {
            readQuoted(c);
        } else if (c == '\\' && position < text.length()) {
            appendEscaped();
        } else {
            boolean braceList = inBraces
                    && (c == ','
                            || (c == '.' && (text.startsWith(".", position) || text.startsWith("\\\n", position))));
            plain &= !expands(c, false) && !braceList && (c != '#' || inWord);
            inBraces |= c == '{';
            append(c);
        }
    }

    private void readQuoted(char quote) {
        inWord = true;
        while (position < text.length()) {
            char c = text.charAt(position++);
            if (c == quote) {
                return;
            }
            if (quote == '"'
                    && c == '\\'
                    && position < text.length()
                    && "$`\"\\\n".indexOf(text.charAt(position)) >= 0) {
                appendEscaped();
            } else {
                plain &= quote == '\'' || !expands(c, true);
                append(c);
            }
        }
        // In a script, a here-document or a comment may hold a lone quote; a person judges those.
        if (plain) {
            throw new UnreadableException("a quote is never closed; close it");
        }
    }

    private boolean expands(char c, boolean inDoubleQuotes) {
        char next = position < end ? text.charAt(position) : ' ';
        return c == '`' || (c == '$' && next != ' ' && !(inDoubleQuotes && next == '"'));
    }

    private void appendEscaped() {
        char c = text.charAt(position++);
        if (c != '\n') {
            append(c);
        }
    }

    private void append(char c) {
        inWord = true;
        word.append(c);
    }

    private void endWord() {
        if (inWord) {
            boolean marked = marksQuotedOperators && word.length() == 1 && OPERATORS.indexOf(word.charAt(0)) >= 0;
            words.add(marked ? "'" + word + "'" : word.toString());
        }
        word.setLength(0);
        inWord = false;
        inBraces = false;
    }

    private static String checked(String text) {
        Texts.requireAtMost(MAX_LENGTH, text);
        if (text.indexOf(0) >= 0) {
            throw new UnreadableException("it holds a NUL; remove that");
        }
        return text;
    }

    private static String quote(String word) {
        boolean safe = !word.isEmpty()
                && word.chars().allMatch(c -> Character.isLetterOrDigit(c) || "-_./:=@%+,".indexOf(c) >= 0);
        return safe ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
