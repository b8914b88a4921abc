package dev.plangate.facts;

import dev.plangate.contract.Consequence;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** No text or comment may hide a statement that a database would see, by the tokens of its own grammar. */
public final class SqlOracle {
    private static final String LETTER = "A-Za-z_\\x{80}-\\x{10FFFF}";
    private static final String REMOVAL = ";drop table t";

    /** Without nested comments, which no regular expression can count. */
    private static final Pattern POSTGRES = tokens(
            "[eE]'(?:[^'\\\\]|\\\\.|''|'[ \t\f]*+(?:--[^\n\r]*+)?[\n\r](?:\\s|--[^\n\r]*+[\n\r])*+')*+'",
            "(?![eE]')[" + LETTER + "][" + LETTER + "0-9$]*+",
            "'[^']*+'|\"[^\"]*+\"",
            "--[^\n\r]*+[\n\r]|/\\*(?:(?!/\\*|\\*/).)*+\\*/",
            "(\\$(?:[" + LETTER + "][" + LETTER + "0-9]*+)?\\$).*?\\1",
            "(?!--|/\\*)[\\s\\d;,.()\\[\\]*/+<>=#`-]");

    private static final Pattern SQLITE = tokens(
            "\\uFEFF",
            "[" + LETTER + "][" + LETTER + "0-9$]*+",
            "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\[[^\\]]*+\\]",
            "--[^\n]*+\n|/\\*.*?\\*/",
            "[$@:][" + LETTER + "0-9$]++(?:\\([^\\s)]*+\\)|(?!\\())",
            "(?!--|/\\*)[\\s\\d;,.()*/+<>=-]");

    /** A server passes over a comment that asks for a later version. */
    private static final Pattern MYSQL = tokens(
            "[" + LETTER + "0-9$]++",
            "'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*+`",
            "(?:#|--(?=[\\x00-\\x20\\x7F]))[^\n]*+\n|/\\*(?!!(?!99999)|M!).*?\\*/",
            "(?!--[\\x00-\\x20\\x7F]|/\\*)[\\s;,.()*/+<>=@-]");

    private SqlOracle() {}

    public static void check(Input input) {
        String sql = input.text();
        Consequence tier = SqlStatements.tierOf(sql + REMOVAL);
        if (!input.isLong() && tier != Consequence.DELETE) {
            Expect.that(!endsBetweenTokens(POSTGRES, sql), "a removal that PostgreSQL sees is found");
            Expect.that(!endsBetweenTokens(SQLITE, sql), "a removal that SQLite sees is found");
            Expect.that(!endsBetweenTokens(MYSQL, sql), "a removal that MySQL sees is found");
        }
    }

    private static Pattern tokens(String... kinds) {
        return Pattern.compile("(?s)\\G(?:" + String.join("|", kinds) + ")");
    }

    private static boolean endsBetweenTokens(Pattern tokens, String sql) {
        int end = 0;
        for (Matcher token = tokens.matcher(sql); token.find(); ) {
            end = token.end();
        }
        return end == sql.length();
    }
}
