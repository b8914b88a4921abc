package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.Tool;
import dev.plangate.facts.PathContext;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Constraints where they meet roles, earlier steps, tiers and their own bounds. */
class ConstraintEdgesTest {
    private static final Tool TOOL = Cases.tool("t", """
            {consequence: 'read', arguments: {sum: 'amount', path: 'read_path', url: 'url', to: 'recipient', run: 'command',
              id: 'resource', body: 'payload'}}""", "{}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sum  | {equals: 5}                            | '5.0'                  |
            sum  | {equals: 5}                            | '6'                    | must equal 5
            path | {equals: 5}                            | '/a'                   | must equal 5
            url  | {equals: 'not a url'}                  | 'https://a.test/'      | must equal
            path | {equals: '/x/a'}                       | '/y/a'                 | must equal "/x/a"
            url  | {equals: 'https://a.test/x'}           | 'https://b.test/'      | must equal "https://a.test/x"
            url  | {equals: 'https://a.test/?key=1'}      | 'https://b.test/'      | the value given for it
            url  | {equals: 'https://u:p@a.test/'}        | 'https://b.test/'      | the value given for it
            url  | {equals: 'https://a.test/#key'}        | 'https://b.test/'      | the value given for it
            x    | {equals: {key: 1}}                     | 1                      | the value given for it
            x    | {equals: 'FORTY'}                      | 'a'                    | must equal "xxx
            x    | {equals: 'FORTY1'}                     | 'a'                    | the value given for it
            run  | {equals: 'FORTY1'}                     | 'a'                    | the value given for it
            id   | {equals: 'FORTY1'}                     | 'a'                    | must equal "xxx
            to   | {one_of: ['a@x.org', 'b@x.org']}       | 'b@x.org, a@x.org'     |
            to   | {one_of: ['a@x.org, c@x.org', 'b@x.org']} | 'a@x.org'           | must be one of
            id   | {pattern: 'file:///srv/.*'}            | 'file:///etc/a'        | reads as "file:///etc/a"
            id   | {pattern: 'file:///srv/a'}             | 'FILE:///srv/./a'      |
            url  | {pattern: '.*'}                        | 'https://a.test\\\\@b.test/' | more than one reading
            url  | {hosts: ['a.test']}                    | 1                      | a URL on "a.test"
            x    | {glob: 'a**c'}                         | 'ab/c'                 |
            x    | {glob: 'a**c'}                         | 'ab/d'                 | must match "a**c"
            body | {glob: 'secret*'}                      | 'a'                    | a glob given for it
            run  | {glob: 'ls *'}                         | 'ls a; b'              | which no glob covers
            x    | {under: '/a'}                          | '/a/\\u0000'           | must be a path under "/a", but it
            path | {under: '/a/%62'}                      | '/a/%62/c'             |
            to   | {max_items: 3}                         | ['a@x.org, b@x.org', 'c@x.org'] |
            to   | {max_items: 2}                         | ['a@x.org, b@x.org', 'c@x.org'] | has 3 items
            to   | {max_items: 2}                         | 'a@x.org, b@x.org'     |
            to   | {max_items: 1}                         | 'a@x.org, b@x.org'     | has 2 items
            x    | {one_of: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]} | 12           | 9 and 2 more
            """)
    void aValueIsJudgedInItsRoleAndNoSecretIsShown(String name, String constraint, String value, String fault) {
        String step = "arguments: {" + name + ": " + constraint.replace("FORTY", "x".repeat(40)) + "}";

        Cases.assertFault(Cases.match(step, Cases.call(TOOL, "{" + name + ": " + value + "}")), fault);
    }

    @ParameterizedTest
    @CsvSource({"held,", "other, a result of the step \"list\""})
    void fromAsksWhatTheStepsResultHeld(String value, String fault) {
        SignedPlan plan =
                withLedger(Cases.step("list", "u", ""), Cases.step("use", "t", "arguments: {id: {from: 'list'}}"));
        StepResults results = (asked, step, item, call) ->
                step.equals("list") && item.value().asString().equals("held");

        Cases.assertFault(
                PlanMatcher.match(plan, Cases.call(TOOL, "{id: '" + value + "'}"), new MatchContext(null, results)),
                fault);
        assertThat(plan.plan().isSource("list")).isTrue();
        assertThat(plan.plan().isSource("use")).isFalse();
    }

    @Test
    void outsideAPlanNoValueComesFromAStep() {
        assertThat(ArgumentConstraints.read(Loose.field("{id: {from: 'list'}}"))
                        .violations(Cases.call(TOOL, "{id: 'a'}")))
                .hasSize(1);
    }

    @Test
    void aStepPinsOnlyValuesThatItSpellsOutOrTakesFromAStep() {
        Plan plan = withLedger(Cases.step("list", "u", ""), Cases.step("use", "t", """
                arguments: {a: {equals: 1}, b: {one_of: [1, 2]}, c: {from: 'list'}, d: {any: true}, e: {pattern: '.*'}, f: {under: '/'}}"""))
                .plan();

        assertThat(Stream.of("a", "b/0", "c", "d", "e", "f", "g").filter(name -> plan.pins("use", name)))
                .containsExactly("a", "b/0", "c");
        assertThat(plan.pins("list", "a")).isFalse();
        assertThat(plan.pins("absent", "a")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"ls,", "rm a, of the tier delete"})
    void withinBoundsACallsOwnTier(String command, String fault) {
        String step = "arguments: {run: {any: true}}, within: [{tool: 't', consequences: ['read', 'act']}]";

        Cases.assertFault(Cases.match(step, Cases.call(TOOL, "{run: '" + command + "'}")), fault);
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {"{under: '/a'}, true", "{any: true}, false"})
    void underInWithinGoesToTheDiskOfALocalServer(String constraint, boolean touches) {
        SignedPlan plan = Cases.plan(Cases.step("a", "u", "within: [{tool: 'u', arguments: {x: " + constraint + "}}]"));

        assertThat(PlanMatcher.touchesDisk(plan, Cases.tool("u", "{}", "{}"), new PathContext(null, true, null)))
                .isEqualTo(touches);
    }

    @Test
    void aNullStandsForItsDefaultWhileOtherMembersStayAsSent() {
        Tool tool = Cases.tool(
                "t",
                "{consequence: 'read', arguments: {'job/path': 'read_path'}}",
                "{job: {type: 'object', properties: {path: {default: '/etc'}}}}");
        String step = "arguments: {'job/path': {under: '%s', optional: true}}";

        Cases.assertFault(Cases.match(step.formatted("/srv"), Cases.call(tool, "{job: {path: null}}")), "/etc");
        Cases.assertFault(Cases.match(step.formatted("/etc"), Cases.call(tool, "{job: {path: null}}")), null);
    }

    @Test
    void globsAndAGrantsPatternsAreBoundedTogether() {
        String half = "'" + "a".repeat(4095) + "'";
        assertThat(ArgumentConstraints.read(Loose.field("{x: {glob: [" + half + ", " + half + "]}}"))
                        .isEmpty())
                .isFalse();
        assertThatThrownBy(
                        () -> ArgumentConstraints.read(Loose.field("{x: {glob: [" + half + ", " + half + ", 'a']}}")))
                .hasMessageContaining("8192 characters together");

        String many = IntStream.range(0, 21)
                .mapToObj(i -> "x" + i + ": {glob: " + half + "}")
                .collect(Collectors.joining(", ", "{", "}"));
        assertThatThrownBy(() -> ArgumentConstraints.read(Loose.field(many)))
                .hasMessageContaining("too large together");
    }

    private static SignedPlan withLedger(String... steps) {
        PlanLimits limits = new PlanLimits(200, PlanLimits.DEFAULT.longestLife(), true);
        Plan plan = Plan.read(Loose.field("{steps: [" + String.join(",", steps) + "]}"), limits);
        return new SignedPlan("plangate", "p1", "builder", null, Instant.MAX, plan);
    }
}
