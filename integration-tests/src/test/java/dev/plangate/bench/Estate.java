package dev.plangate.bench;

import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import dev.plangate.plan.PlanDraft;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.PlanSigner;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A gateway's agents, grants and tools, and their callers' plans, all at one size. The match always comes last. */
final class Estate {
    static final String BY_FOLDER = "folders";
    static final String BY_ARGUMENTS = "arguments";
    static final String BY_GLOB = "globs";
    static final String USUAL = "a0";

    private static final String OUT = "/srv/docs/out";
    private static final String CONFIGURATION = """
            listen: {mcp: "127.0.0.1:0", console: "127.0.0.1:0", ops: "127.0.0.1:0"}
            store: {dir: ./state-%1$d}
            signing_key: signing-%1$d.pem
            agents: {%2$s}
            servers:
              files: {url: "%3$s", root: /srv/docs, attach: first_use, tools: {write_file: %4$s}}
              kit: {url: "%3$s%5$s", root: /srv/docs, attach: first_use, tools: {"*": %4$s}}
            policy:
              deny: {paths: ["**/.env", "**/.ssh/**"]}
              grants: [%6$s]
            """;
    private static final String CONTRACT = "{consequence: act, arguments: {path: write_path, content: payload}}";

    private final int times;
    private final SigningKey key = SigningKey.generate();

    Estate(int times) {
        this.times = times;
    }

    /** Of agents, of tools, and of the grants for each of three agents. */
    int count() {
        return 100 * times;
    }

    int steps() {
        return 20 * times;
    }

    int ledgerMegabytes() {
        return 2 * times;
    }

    static String keyOf(String agent) {
        return Gateway.AGENT_KEY + "-" + agent;
    }

    Path write(Workspace workspace, URI upstream) throws IOException {
        String agents = each(count(), i -> agent("a" + i, "dev")) + ", " + agent(BY_FOLDER, "others") + ", "
                + agent(BY_ARGUMENTS, "others") + ", " + agent(BY_GLOB, "others");
        String grants = String.join(
                ", ",
                each(count(), i -> grant("agent:" + BY_FOLDER, folder(i, count()), "")),
                each(
                        count(),
                        i -> grant(
                                "agent:" + BY_ARGUMENTS,
                                "/srv/docs",
                                ", arguments: {path: {under: " + folder(i, count()) + "}}")),
                each(
                        count(),
                        i -> grant(
                                "agent:" + BY_GLOB,
                                "/srv/docs",
                                ", arguments: {path: {glob: '" + folder(i, count()) + "/**'}}")),
                grant("group:dev", OUT, ""));
        workspace.write("signing-" + times + ".pem", key.toPem());
        return workspace.write(
                "plangate-" + times + ".yaml",
                CONFIGURATION.formatted(times, agents, upstream, CONTRACT, Upstream.WRITERS + count(), grants));
    }

    /** One for each connection, under a plan of one step that leaves refusing to the grants. */
    List<Caller> callers(String agent, int connections) {
        return Collections.nCopies(connections, caller(agent, "files", Caller.TOOL, "/srv/docs"));
    }

    List<Caller> everyAgent() {
        return IntStream.range(0, count())
                .mapToObj(i -> caller("a" + i, "files", Caller.TOOL, OUT))
                .toList();
    }

    List<Caller> oneForEachTool() {
        return IntStream.range(0, count())
                .mapToObj(i -> caller(USUAL, "kit", Caller.TOOL + "_" + i, OUT))
                .toList();
    }

    List<Caller> underALongPlan(int connections) {
        String steps = each(steps(), i -> step("s" + i, "files", Caller.TOOL, folder(i, steps())));
        return Collections.nCopies(connections, new Caller(keyOf(USUAL), sign(USUAL, steps), Caller.TOOL));
    }

    private Caller caller(String agent, String server, String tool, String folder) {
        return new Caller(keyOf(agent), sign(agent, step("write", server, tool, folder)), tool);
    }

    private String sign(String agent, String steps) {
        PlanDraft draft = PlanDraft.read(Field.root(Json.parse("{\"steps\":[" + steps + "]}")), PlanLimits.DEFAULT);
        return new PlanSigner("plangate", key)
                .sign(draft, agent, null, Instant.now())
                .token();
    }

    private static String step(String id, String server, String tool, String folder) {
        return """
                {"id":"%s","server":"%s","tool":"%s","arguments":{"path":{"under":"%s"}},"max_calls":100000000}""".formatted(id, server, tool, folder);
    }

    private static String folder(int i, int of) {
        return i == of - 1 ? OUT : "/srv/docs/team" + i;
    }

    private static String agent(String name, String group) {
        return "%s: {key: %s, groups: [%s]}".formatted(name, keyOf(name), group);
    }

    private static String grant(String to, String folder, String more) {
        return "{to: '%s', tools: '*/*', paths: {write: '%s/**'}%s}".formatted(to, folder, more);
    }

    private static String each(int count, IntFunction<String> entry) {
        return IntStream.range(0, count).mapToObj(entry).collect(Collectors.joining(", "));
    }
}
