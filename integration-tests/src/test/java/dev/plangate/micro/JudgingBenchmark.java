package dev.plangate.micro;

import dev.plangate.contract.Contracts;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.decision.Agent;
import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Access;
import dev.plangate.grant.PolicyRules;
import dev.plangate.plan.Match;
import dev.plangate.plan.MatchContext;
import dev.plangate.plan.PlanDraft;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.PlanMatcher;
import dev.plangate.plan.SignedPlan;
import dev.plangate.rego.EmbeddedEngine;
import dev.plangate.rego.PlanState;
import dev.plangate.rego.PolicyEngine;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import tools.jackson.databind.JsonNode;

/**
 * Facts, the plan match and Rego together, for allowed 1 KB calls that all differ. As in the gate, the arguments are
 * already parsed, the token is verified, and the grants that name the agent and tool have been picked out. The server
 * is a remote one, so no link is looked up on the disk.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(2)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
public class JudgingBenchmark {
    static final int CALLS = 4096;

    private static final int CALL_BYTES = 1024;
    private static final Agent AGENT = new Agent("builder", List.of("dev"), "lead");
    private static final PathContext PATHS = new PathContext("/srv", false, null);
    private static final String COVERING =
            "{to: 'group:dev', tools: 'files/*', paths: {read: '/srv/docs/**', write: '/srv/docs/out/**'}}";

    /** The grants that stand before the one that covers the calls, which is the worst place for it. */
    public enum Grants {
        FEW(2, n -> "{to: 'agent:other" + n + "', tools: 'files/*'}"),
        THOUSAND_FOR_OTHERS(
                999,
                n -> n % 2 == 0
                        ? "{to: 'agent:other" + n + "', tools: 'files/*', paths: {write: '/srv/" + n + "/**'}}"
                        : "{to: 'group:dev', tools: 'other" + n + "/*', paths: {write: '/srv/" + n + "/**'}}"),
        THOUSAND_FOR_THIS_CALLER(999, n -> "{to: 'group:dev', tools: 'files/*', paths: {write: '/srv/" + n + "/**'}}");

        final int before;

        @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
        private final IntFunction<String> grant;

        Grants(int before, IntFunction<String> grant) {
            this.before = before;
            this.grant = grant;
        }
    }

    @Param
    public Grants grants;

    private final JsonNode[] calls = new JsonNode[CALLS];
    private PolicyEngine engine;
    private Tool tool;
    private Access access;
    private SignedPlan plan;
    private int next;

    @Setup
    public void prepare() {
        ToolDefinition definition = ToolDefinition.of(yaml("""
                name: write_file
                inputSchema:
                  {type: object, required: [path, content], properties: {path: {type: string}, content: {type: string}}}
                """).node());
        DeclaredContracts declared = DeclaredContracts.read(
                yaml("write_file: {consequence: act, arguments: {path: write_path, content: payload}}"));
        tool = Tool.of("files", definition, Contracts.of("files", definition, declared));
        String others = IntStream.range(0, grants.before).mapToObj(grants.grant).collect(Collectors.joining(",\n  "));
        access = PolicyRules.read(
                        yaml("deny: {paths: ['**/.env', '**/.ssh/**', '**/*.pem']}\ngrants: [" + others + ", "
                                + COVERING + "]"),
                        PathContext.ofThisMachine(Path.of("/etc/plangate"), "/home/lead"))
                .access(AGENT, tool);
        plan = new SignedPlan(
                "plangate",
                "plan",
                AGENT.name(),
                "lead",
                Instant.MAX,
                PlanDraft.read(yaml("""
                goal: Write the notes
                steps:
                  - {id: read, server: files, tool: read_text_file, arguments: {path: {under: /srv/docs}}}
                  - {id: write, server: files, tool: write_file, arguments: {path: {under: /srv/docs/out}}, max_calls: 1000}
                """), PlanLimits.DEFAULT).plan());
        engine = new EmbeddedEngine();
        Random random = new Random(1);
        for (int i = 0; i < CALLS; i++) {
            String start = "{\"path\":\"/srv/docs/out/" + letters(random, 6) + "/Notes " + i + ".md\",\"content\":\"";
            calls[i] = Json.parse(start + letters(random, CALL_BYTES - start.length() - 2) + "\"}");
        }
    }

    @Benchmark
    public Verdict factsPlanAndRego() {
        Call call = Call.of(tool, calls[next++ & (CALLS - 1)], PATHS);
        Match.CoveringStep step = ((Match.Covered) PlanMatcher.match(plan, call, MatchContext.NONE))
                .steps()
                .get(0);
        PlanState state = new PlanState(plan.id(), step.id(), step.fixesEveryArgument());
        return engine.evaluate(PolicyInput.of(access, call, state, value -> Sha256.hex(Json.bytes(value))))
                .join();
    }

    private static String letters(Random random, int length) {
        return random.ints(length, 'a', 'z' + 1).mapToObj(Character::toString).collect(Collectors.joining());
    }

    private static Field yaml(String text) {
        return Field.root(Document.parse(Path.of("benchmark.yaml"), text).root());
    }
}
