package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConstraintIndexTest {
    private static final List<String> TEXTS =
            List.of(("'a'|'A'|''|'real/a'|'link/a'|'./real//a'|'real/a/'|'real'|'link'"
                            + "|'/'|'/x/../a'|'real/a%20b'|'real/a b'|'~/a'|'C:/a'|'https://example.com'|'HTTPS://Example.com:443/'"
                            + "|'a@example.com'|'Ann <A@Example.com>'|'a@example.com, b@example.com'|'b@example.com'|'1'|'1.0'")
                    .split("\\|", -1));
    private static final List<String> OTHERS = List.of(
            "1", "1.0", "1e0", "0", "-0.0", "null", "true", "[]", "['a']", "['real/a', 'a']", "[['a']]", "{k: 1}");
    /** In these and the values, {@code %} is a folder that holds {@code real} and a {@code link} to it. */
    private static final List<String> CONSTRAINTS = List.of(
            "{hosts: ['example.com']}",
            "{hosts: ['*.example.com', '10.1.0.0/20']}",
            "{hosts: ['10.1.2.3/32', '[fd00::/8]']}",
            "{hosts: ['*']}",
            "{hosts: ['8.0.0.0/6']}",
            "{glob: '%/link/**'}",
            "{glob: '%/real/*'}",
            "{glob: ['real/**', 'a']}",
            "{glob: './a*'}",
            "{glob: '**/a'}",
            "{glob: '*@example.com'}",
            "{glob: 'https://example.com/*'}",
            "{glob: 'file://%/link/*'}",
            "{glob: '*a', pattern: '%/.*', optional: true}",
            "{pattern: '%/link/.+'}",
            "{pattern: 'file://%/real/.*'}",
            "{pattern: 'x.*|a@example[.]com'}",
            "{pattern: 'a@example[.]com'}",
            "{pattern: 'ab?'}",
            "{pattern: '(?i)https://EXAMPLE.*'}",
            "{under: '%/link'}",
            "{under: 'real'}");

    private static final List<String> VALUES =
            List.of(("'a'|''|null|1|[]|['a', 'b']|[['a']]|'real'|'real/a'|'link/a'|'%/real'"
                            + "|'%/real/a'|'%/link/a'|'%/x/../link/a'|'file://%/real/a'|'FILE://%/link/a'|'HTTPS://Example.com:443/a'"
                            + "|'https://a.example.com'|'example.com/a'|'https://10.1.2.3'|'http://0xa.1.515'|'http://[::ffff:10.1.2.3]'"
                            + "|'http://10.1.20.3'|'http://[fd00::1]'|'Ann <A@Example.com>'|'a@example.com, b@example.com'")
                    .split("\\|", -1));

    @ParameterizedTest
    @ValueSource(strings = {"write_path", "url", "recipient", "amount", "resource", "command", "payload"})
    void theIndexAgreesWithCheckingEach(String role, @TempDir Path root) throws IOException {
        Files.createSymbolicLink(root.resolve("link"), Files.createDirectory(root.resolve("real")));
        Tool tool = Cases.tool("t", "{consequence: 'act', arguments: {it: '" + role + "'}}", "{it: {default: 'a'}}");
        List<String> values = new ArrayList<>(TEXTS);
        values.addAll(OTHERS);
        List<String> written = new ArrayList<>(List.of("{one_of: ['a@example.com', 'b@example.com']}", "{any: true}"));
        CONSTRAINTS.forEach(constraint -> written.add(constraint.replace("%", root.toString())));
        values.forEach(value -> written.add("{equals: " + value + "}"));
        TEXTS.stream().filter(text -> !text.equals("''")).forEach(text -> {
            written.add("{under: " + text + "}");
            written.add("{one_of: [" + text + ", 2], optional: true}");
        });
        List<ArgumentConstraints> owners = written.stream()
                .map(constraint -> ArgumentConstraints.read(Loose.field("{it: " + constraint + "}")))
                .toList();
        ConstraintIndex index = new ConstraintIndex(owners);

        for (PathContext paths : List.of(
                Cases.DOCS,
                PathContext.REMOTE,
                new PathContext("C:/", false, null),
                new PathContext(root.toString(), true, root.toString()))) {
            for (String each :
                    Stream.concat(values.stream(), VALUES.stream()).distinct().toList()) {
                String value = each.replace("%/", root + "/");
                Call call = Call.of(tool, Loose.json("{it: " + value + "}"), paths);
                BitSet left = new BitSet();
                left.set(0, owners.size());
                index.hold(call).keepUnbroken(left);
                int[] counts = index.hold(call).countViolations();
                for (int i = 0; i < owners.size(); i++) {
                    int broken = owners.get(i).violations(call).size();
                    if (left.get(i) != (broken == 0) || counts[i] != broken) {
                        throw new AssertionError(value + " against " + written.get(i) + " in " + paths);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            write_path | {under: 'out/N'}                | './out/17/a'
            write_path | {equals: '/srv/docs/N.md'}      | '17.md'
            url        | {equals: 'https://N.test/'}     | 'HTTPS://17.test'
            recipient  | {one_of: ['N@a.test', 'x@b.c']} | 'Ann <17@a.test>'
            resource   | {equals: N}                     | 17.0
            url        | {hosts: ['hN.test']}            | 'HTTPS://H17.test/a'
            resource   | {hosts: ['*.hN.test']}          | 'https://a.h17.test'
            url        | {hosts: ['10.1.N.0/24']}        | 'https://10.1.17.3'
            write_path | {glob: 'out/N/*.md'}            | '/srv/docs/out/17/a.md'
            recipient  | {glob: '*@N.test'}              | 'Ann <a@17.test>'
            write_path | {pattern: '/srv/docs/N/a/(b)+'} | '17/a/b'
            """)
    void oneOfManyStepsIsLookedUp(String role, String constraint, String value) {
        Tool tool = Cases.tool("t", "{consequence: 'act', arguments: {it: '" + role + "'}}", "{it: {}}");
        SignedPlan plan = Cases.plan(IntStream.range(0, 200)
                .mapToObj(n -> Cases.step("s" + n, "t", "arguments: {it: " + constraint.replace("N", "" + n) + "}"))
                .toArray(String[]::new));
        Call call = Cases.call(tool, "{it: " + value + "}");

        assertThat(plan.plan().stepsThatMayCover(new CallValues(call))).hasSizeLessThan(3);
        assertThat(Cases.covering(PlanMatcher.match(plan, call, MatchContext.NONE)))
                .extracting(Match.CoveringStep::id)
                .containsExactly("s17");
    }

    /** A plan of one step is never looked up, so each step's own plan gives the answer that no index had a part in. */
    @ParameterizedTest
    @ValueSource(strings = {"write_path", "url", "recipient", "resource", "command", "payload"})
    void aLongPlanAnswersAsItsStepsDoAlone(String role, @TempDir Path temporary) throws IOException {
        Path base = temporary.toRealPath();
        Files.createSymbolicLink(base.resolve("link"), Files.createDirectory(base.resolve("real")));
        Tool tool = Cases.tool("t", "{consequence: 'act', arguments: {it: '" + role + "'}}", "{it: {}, n: {}}");
        List<PathContext> servers = List.of(
                new PathContext(base + "/link", false, null),
                new PathContext(base + "/link", true, null),
                new PathContext(base.toString(), true, null));
        Random random = new Random(Long.getLong("plangate.seed", 1));
        int covered = 0;
        int passedOver = 0;
        for (int round = 0; round < 10; round++) {
            String[] steps = IntStream.range(0, 12)
                    .mapToObj(n -> Cases.step(
                            "s" + n,
                            "t",
                            "arguments: {it: " + pick(CONSTRAINTS, base, random) + ", n: {max: " + random.nextInt(4)
                                    + "}}"))
                    .toArray(String[]::new);
            SignedPlan plan = Cases.plan(steps);
            List<SignedPlan> alone = Arrays.stream(steps).map(Cases::plan).toList();
            for (int i = 0; i < 40; i++) {
                String value = pick(VALUES, base, random);
                Call call = Call.of(tool, Loose.json("{it: " + value + ", n: 1}"), servers.get(i % servers.size()));
                Match match = PlanMatcher.match(plan, call, MatchContext.NONE);

                assertThat(gist(match))
                        .as("%s in %s against %s", value, call.paths(), Arrays.asList(steps))
                        .isEqualTo(gistOfEach(alone, call));
                covered += match instanceof Match.Covered ? 1 : 0;
                passedOver += steps.length
                        - plan.plan().stepsThatMayCover(new CallValues(call)).size();
            }
        }
        assertThat(covered).isGreaterThan(20);
        assertThat(passedOver).isGreaterThan(1000);
    }

    private static String pick(List<String> choices, Path base, Random random) {
        return choices.get(random.nextInt(choices.size())).replace("%", base.toString());
    }

    private static List<String> gistOfEach(List<SignedPlan> plans, Call call) {
        List<Match> each = plans.stream()
                .map(plan -> PlanMatcher.match(plan, call, MatchContext.NONE))
                .toList();
        List<String> covering = each.stream()
                .filter(Match.Covered.class::isInstance)
                .flatMap(match -> gist(match).stream())
                .toList();
        return covering.isEmpty()
                ? gist(Collections.min(
                        each,
                        Comparator.comparingInt(match -> Cases.reasons(match).size())))
                : covering;
    }

    /** The covering steps, or the messages, which name the nearest. */
    private static List<String> gist(Match match) {
        return match instanceof Match.Covered covered
                ? covered.steps().stream().map(Match.CoveringStep::id).toList()
                : Cases.reasons(match).stream().map(Reason::message).toList();
    }

    @Test
    void aStepThatWasRuledOutMayStillBeTheNearest() {
        Tool tool = Cases.tool("t", "{consequence: 'act'}", "{a: {}, b: {}, c: {}}");
        SignedPlan plan = Cases.plan(IntStream.range(0, 8)
                .mapToObj(n -> Cases.step(
                        "s" + n,
                        "t",
                        n == 1
                                ? "arguments: {a: {max: 0}, b: {max: 0}}"
                                : "arguments: {a: {equals: 0}, b: {equals: " + Math.min(n, 5) + "}}"))
                .toArray(String[]::new));

        Match match = PlanMatcher.match(plan, Cases.call(tool, "{a: 1, b: 5}"), MatchContext.NONE);

        assertThat(((Match.Refused) match).nearestStep()).isEqualTo("s5");
    }
}
