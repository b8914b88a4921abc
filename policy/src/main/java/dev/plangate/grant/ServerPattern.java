package dev.plangate.grant;

import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.facts.PathReader;
import dev.plangate.grant.PolicyRules.Warning;
import java.util.Collection;
import java.util.stream.Stream;

/** A {@code SERVER/NAME} glob for tools, prompts or resources. A lone star stands for all of every server. */
record ServerPattern(Field place, Glob server, Glob name) {

    static ServerPattern read(Field field) {
        String text = Texts.nonEmpty(field).equals("*") ? "*/*" : field.text();
        int slash = text.indexOf('/');
        if (slash <= 0 || slash == text.length() - 1) {
            throw field.error(SafeText.quote(text) + " is not SERVER/NAME; write it like files/read_file or files/*");
        }
        return new ServerPattern(field, Glob.ofText(text.substring(0, slash)), Glob.ofText(text.substring(slash + 1)));
    }

    ServerPattern folded() {
        return new ServerPattern(place, server.mapLiterals(PathReader::fold), name.mapLiterals(PathReader::fold));
    }

    boolean namesServer(Agent agent, String serverName) {
        return server.bind(agent).filter(glob -> glob.matches(serverName)).isPresent();
    }

    boolean matches(Agent agent, String serverName, String itemName) {
        return namesServer(agent, serverName)
                && name.bind(agent).filter(glob -> glob.matches(itemName)).isPresent();
    }

    /** For each that could name none of these servers. */
    static Stream<Warning> warnings(Stream<ServerPattern> patterns, Collection<String> servers) {
        return patterns.filter(pattern -> servers.stream().noneMatch(pattern.server.forAnyAgent()::matches))
                .map(pattern -> {
                    String server = pattern.server.toString();
                    return Warning.at(
                            pattern.place,
                            SafeText.quote(server) + " names no server" + Spelling.suggestion(server, servers));
                });
    }
}
