package dev.plangate.facts;

import dev.plangate.document.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Splits a query into statements and words. Databases differ in what is a comment or a text, which may hide a statement. */
enum SqlDialect {
    POSTGRES("'\"", Trait.NESTED_COMMENTS, Trait.DOLLAR_TEXT, Trait.ESCAPE_PREFIX, Trait.RETURN_ENDS_COMMENT),
    MYSQL("'\"`", Trait.MYSQL_COMMENTS, Trait.BACKSLASH_IN_SINGLE, Trait.BACKSLASH_IN_DOUBLE),
    MYSQL_ANSI_QUOTES("'\"`", Trait.MYSQL_COMMENTS, Trait.BACKSLASH_IN_SINGLE),
    MYSQL_NO_BACKSLASH("'\"`", Trait.MYSQL_COMMENTS),
    SQLITE("'\"`[", Trait.VARIABLE_SUFFIX),
    SQL_SERVER("'\"[", Trait.NESTED_COMMENTS, Trait.DOUBLED_BRACKET),
    ORACLE("'\"", Trait.CHOSEN_QUOTES),
    SNOWFLAKE("'\"", Trait.BACKSLASH_IN_SINGLE, Trait.DOLLAR_TEXT, Trait.SLASH_COMMENTS),
    /** Two dashes are an edge here. */
    CYPHER(
            "'\"`",
            Trait.BACKSLASH_IN_SINGLE,
            Trait.BACKSLASH_IN_DOUBLE,
            Trait.SLASH_COMMENTS,
            Trait.RETURN_ENDS_COMMENT),
    /** Has neither texts nor comments, and so hides nothing. */
    BARE("");

    private enum Trait {
        NESTED_COMMENTS,
        MYSQL_COMMENTS,
        SLASH_COMMENTS,
        RETURN_ENDS_COMMENT,
        BACKSLASH_IN_SINGLE,
        BACKSLASH_IN_DOUBLE,
        ESCAPE_PREFIX,
        DOLLAR_TEXT,
        DOUBLED_BRACKET,
        CHOSEN_QUOTES,
        VARIABLE_SUFFIX
    }

    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final String quotes;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<Trait> traits;

    SqlDialect(String quotes, Trait... traits) {
        this.quotes = quotes;
        this.traits = Set.of(traits);
    }

    /** Each has at least one word, in lower case. */
    List<List<String>> statements(String sql) {
        List<List<String>> statements = new ArrayList<>();
        List<String> words = new ArrayList<>();
        int at = 0;
        while (at < sql.length()) {
            char c = sql.charAt(at);
            int end;
            if (startsName(c) && !(c == BYTE_ORDER_MARK && this == SQLITE)) {
                end = afterName(sql, at, true);
                String word = sql.substring(at, end).toLowerCase(Locale.ROOT);
                addWithoutSigns(word, words);
                end = sql.startsWith("'", end) ? afterPrefixedText(sql, word, end) : end;
            } else if (quotes.indexOf(c) >= 0) {
                boolean escapes =
                        c != '`' && traits.contains(c == '\'' ? Trait.BACKSLASH_IN_SINGLE : Trait.BACKSLASH_IN_DOUBLE);
                end = afterQuoted(sql, at, escapes);
            } else if (c == '$' && traits.contains(Trait.DOLLAR_TEXT)) {
                end = afterDollarText(sql, at);
            } else if ("$@:#".indexOf(c) >= 0 && traits.contains(Trait.VARIABLE_SUFFIX)) {
                end = afterVariable(sql, at);
            } else {
                end = this == BARE ? at + 1 : afterComment(sql, at);
            }
            if (c == ';' && !words.isEmpty()) {
                statements.add(words);
                words = new ArrayList<>();
            }
            at = end;
        }
        if (!words.isEmpty()) {
            statements.add(words);
        }
        return statements;
    }

    /** A sign such as a byte order mark may start a name, but a client may drop it and leave a keyword. */
    private static void addWithoutSigns(String word, List<String> words) {
        int start = 0;
        while (start < word.length() && word.charAt(start) > 127 && !Character.isLetter(word.charAt(start))) {
            start++;
        }
        if (start < word.length()) {
            words.add(word.substring(start));
        }
    }

    private boolean startsName(char c) {
        return Character.isLetter(c) || c == '_' || (c > 127 && (this == POSTGRES || this == SQLITE));
    }

    private int afterName(String sql, int at, boolean withDollars) {
        boolean dollars = withDollars && (traits.contains(Trait.DOLLAR_TEXT) || this == SQLITE);
        int end = at;
        while (end < sql.length()) {
            char c = sql.charAt(end);
            if (!startsName(c) && !Character.isDigit(c) && !(c == '$' && dollars)) {
                break;
            }
            end++;
        }
        return end;
    }

    /** {@code E'a\'b'} and {@code q'[a'b]'}. */
    private int afterPrefixedText(String sql, String prefix, int quote) {
        if (traits.contains(Trait.ESCAPE_PREFIX) && prefix.equals("e")) {
            int end = quote;
            for (int next = quote; sql.startsWith("'", next); next = afterLineBreak(sql, end)) {
                end = afterQuoted(sql, next, true);
            }
            return end;
        }
        if (traits.contains(Trait.CHOSEN_QUOTES)
                && (prefix.equals("q") || prefix.equals("nq"))
                && quote + 1 < sql.length()) {
            char opening = sql.charAt(quote + 1);
            int pair = "[{(<".indexOf(opening);
            return after(sql, (pair < 0 ? opening : "]})>".charAt(pair)) + "'", quote + 2);
        }
        return quote;
    }

    /** A text goes on in the next one, if only space and comments with a line break part them. Otherwise -1. */
    private int afterLineBreak(String sql, int from) {
        int at = from;
        boolean broken = false;
        while (at < sql.length() && (sql.charAt(at) <= ' ' || sql.startsWith("--", at))) {
            broken |= sql.charAt(at) == '\n' || sql.charAt(at) == '\r';
            at = afterComment(sql, at);
        }
        return broken ? at : -1;
    }

    /** {@code $name(anything)} is one variable, as in Tcl. */
    private int afterVariable(String sql, int at) {
        int end = afterName(sql, at + 1, true);
        while (end > at + 1 && sql.startsWith("::", end)) {
            end = afterName(sql, end + 2, true);
        }
        return end > at + 1 && sql.startsWith("(", end) ? Texts.find(sql, ") \t\n\f\r", end) : end;
    }

    private int afterQuoted(String sql, int at, boolean escapes) {
        char closing = sql.charAt(at) == '[' ? ']' : sql.charAt(at);
        boolean doubles = closing != ']' || traits.contains(Trait.DOUBLED_BRACKET);
        for (int end = at + 1; end < sql.length(); end++) {
            char c = sql.charAt(end);
            if (c == closing && !(doubles && end + 1 < sql.length() && sql.charAt(end + 1) == c)) {
                return end + 1;
            }
            end += c == closing || (escapes && c == '\\') ? 1 : 0;
        }
        return sql.length();
    }

    /** A function's body is still read, by the dialects that have no such text. */
    private int afterDollarText(String sql, int at) {
        int end = afterName(sql, at + 1, false);
        boolean isTag = sql.startsWith("$", end) && !Ascii.isDigit(sql.charAt(at + 1));
        return isTag ? after(sql, sql.substring(at, end + 1), end + 1) : at + 1;
    }

    /** One character on, when no comment starts here. */
    private int afterComment(String sql, int at) {
        boolean mysql = traits.contains(Trait.MYSQL_COMMENTS);
        if (sql.startsWith("/*", at)) {
            boolean runs = mysql && (sql.startsWith("!", at + 2) || sql.startsWith("M!", at + 2));
            return runs ? at + 2 : afterBlock(sql, at + 2);
        }
        boolean dashes = sql.startsWith("--", at)
                && this != CYPHER
                && (!mysql || at + 2 == sql.length() || sql.charAt(at + 2) <= ' ' || sql.charAt(at + 2) == 0x7F);
        if (dashes
                || (mysql && sql.charAt(at) == '#')
                || (sql.startsWith("//", at) && traits.contains(Trait.SLASH_COMMENTS))) {
            String ends = traits.contains(Trait.RETURN_ENDS_COMMENT) ? "\n\r" : "\n";
            int end = at;
            while (end < sql.length() && ends.indexOf(sql.charAt(end)) < 0) {
                end++;
            }
            return end;
        }
        return at + 1;
    }

    private int afterBlock(String sql, int from) {
        int depth = 1;
        int end = from;
        while (end < sql.length() && depth > 0) {
            boolean closes = sql.startsWith("*/", end);
            boolean opens = sql.startsWith("/*", end) && traits.contains(Trait.NESTED_COMMENTS);
            depth += closes ? -1 : opens ? 1 : 0;
            end += closes || opens ? 2 : 1;
        }
        return end;
    }

    private static int after(String sql, String mark, int from) {
        int found = sql.indexOf(mark, from);
        return found < 0 ? sql.length() : found + mark.length();
    }
}
