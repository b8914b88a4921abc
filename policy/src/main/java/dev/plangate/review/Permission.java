package dev.plangate.review;

import dev.plangate.contract.Consequence;
import dev.plangate.review.text.Identifiers;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** One of a manifest's permissions, such as {@code files:read}, read by its words. */
record Permission(String pointer, String text, List<String> words) {
    private static final Set<String> FILES = Set.of("file", "files", "fs", "filesystem", "disk", "directory");
    private static final Set<String> SHELLS =
            Set.of("shell", "exec", "bash", "terminal", "subprocess", "eval", "spawn", "powershell");
    private static final Set<String> RUNNABLE =
            Set.of("command", "commands", "cmd", "code", "process", "script", "scripts", "system", "os");
    private static final Set<String> NETWORK =
            Set.of("network", "net", "http", "https", "web", "internet", "url", "webhook", "webhooks", "egress");
    private static final Set<String> PRIVATE_DATA =
            Set.of("db", "database", "secrets", "env", "credentials", "email", "mail", "contacts", "clipboard", "data");
    private static final Set<String> READS = Set.of(
            "read",
            "readonly",
            "list",
            "get",
            "search",
            "query",
            "view",
            "fetch",
            "describe",
            "lookup",
            "find",
            "select");
    private static final Set<String> SENDS = Set.of("send", "post", "upload", "publish", "share", "export");
    private static final Set<String> WRITES = Set.of("write", "create", "update", "modify", "edit", "put", "manage");
    private static final Set<String> DELETES = Set.of("delete", "remove", "destroy", "drop", "purge");
    private static final Set<String> SPENDS = Set.of("pay", "charge", "purchase", "spend", "refund", "transfer", "buy");
    private static final Set<String> EVERYTHING = Set.of("all", "any", "admin", "root", "full");

    Permission(String pointer, String text) {
        this(pointer, text, Identifiers.words(text));
    }

    boolean isWildcard() {
        return text.contains("*") || (!words.isEmpty() && EVERYTHING.contains(words.get(words.size() - 1)));
    }

    boolean runs() {
        return isTotal()
                || (has(SHELLS) && !has(READS))
                || (has(RUNNABLE) && (isOpen() || has(Set.of("run", "execute"))))
                || words.equals(List.of("execute"));
    }

    boolean touchesFiles() {
        return isTotal() || has(FILES);
    }

    boolean readsPrivateData() {
        return isTotal() || ((has(FILES) || has(PRIVATE_DATA)) && (isOpen() || has(READS)));
    }

    boolean reachesOut() {
        return isTotal() || has(NETWORK) || has(SENDS);
    }

    boolean sends() {
        return reachesOut() && !has(READS);
    }

    /** An action that is not known to only read is taken to act. Merely connecting is not one. */
    Consequence tier() {
        if (has(DELETES)) {
            return Consequence.DELETE;
        }
        if (has(SPENDS)) {
            return Consequence.SPEND;
        }
        boolean changes = has(WRITES) || has(SENDS) || runs() || isOpen();
        return !changes && (has(READS) || has(NETWORK)) ? Consequence.READ : Consequence.ACT;
    }

    private boolean isTotal() {
        return isWildcard() && EVERYTHING.containsAll(words);
    }

    private boolean isOpen() {
        return isWildcard() && !has(READS);
    }

    private boolean has(Set<String> any) {
        return !Collections.disjoint(any, words);
    }
}
