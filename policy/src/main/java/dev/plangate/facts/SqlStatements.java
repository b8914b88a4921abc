package dev.plangate.facts;

import dev.plangate.contract.Consequence;
import java.util.List;
import java.util.Set;

/** Tells from its keywords whether SQL reads, changes or removes. Quoted text and comments are only text. */
final class SqlStatements {
    private static final Set<String> READING =
            Set.of("select", "with", "show", "explain", "describe", "desc", "values", "table", "match", "return");
    private static final Set<String> CHANGING =
            Set.of("insert", "update", "merge", "into", "create", "alter", "set", "exec", "execute", "remove");
    private static final Set<String> OPENING_CYPHER = Set.of("match", "optional", "unwind");
    private static final Set<String> REMOVING = Set.of("drop", "truncate", "delete", "revoke");
    private static final Set<String> OPENING = Set.of("begin", "do", "start", "use", "grant", "if", "declare");
    /** Before "delete" they set a rule or a right, and remove nothing. */
    private static final Set<String> ONLY_NAMING = Set.of("on", "for", "before", "after", "or", "of", "grant");

    private SqlStatements() {}

    /** Dialects differ in what ends a text or starts a comment, so the gravest reading counts. */
    static Consequence tierOf(String sql) {
        Consequence tier = Consequence.READ;
        for (SqlDialect dialect : SqlDialect.values()) {
            if (dialect == SqlDialect.BARE && !hasVersionedComment(sql)) {
                continue;
            }
            List<List<String>> statements = dialect.statements(sql);
            // As Cypher, the comments of SQL would be statements.
            if (dialect != SqlDialect.CYPHER || statements.stream().anyMatch(SqlStatements::mayBeCypher)) {
                tier = statements.stream().map(SqlStatements::tierOf).reduce(tier, Consequence::atLeast);
            }
        }
        return tier;
    }

    /** For text that may be anything else. */
    static boolean isSqlThatRemoves(String text) {
        List<List<String>> start = SqlDialect.POSTGRES.statements(text.substring(0, Math.min(text.length(), 1024)));
        String first = start.isEmpty() ? "" : start.get(0).get(0);
        boolean sql = READING.contains(first)
                || CHANGING.contains(first)
                || REMOVING.contains(first)
                || OPENING.contains(first);
        return sql && tierOf(text) == Consequence.DELETE;
    }

    /** Each runs or not by the server's version, so no reading can tell what is quoted after one. */
    private static boolean hasVersionedComment(String sql) {
        return sql.contains("/*!") || sql.contains("/*M!");
    }

    private static boolean mayBeCypher(List<String> words) {
        return OPENING_CYPHER.contains(words.get(0)) || (words.get(0).equals("with") && !words.contains("select"));
    }

    private static Consequence tierOf(List<String> words) {
        String first = words.get(0);
        boolean changes = !READING.contains(first);
        boolean onlyRounds = first.equals("select") && !words.contains("table");
        for (int i = 0; i < words.size(); i++) {
            String before = i == 0 ? "" : words.get(i - 1);
            boolean onlyNamed = first.equals("grant") || (ONLY_NAMING.contains(before) && !READING.contains(first));
            if (REMOVING.contains(words.get(i)) && !onlyNamed) {
                boolean loosens =
                        i + 1 < words.size() && Set.of("not", "default").contains(words.get(i + 1));
                boolean rounds = onlyRounds && words.get(i).equals("truncate");
                if (!loosens && !rounds) {
                    return Consequence.DELETE;
                }
            }
            changes |= CHANGING.contains(words.get(i)) && !first.equals("show") && !before.equals("character");
        }
        return changes ? Consequence.ACT : Consequence.READ;
    }
}
