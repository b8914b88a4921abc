package dev.plangate.plan;

import static dev.plangate.plan.Cases.assertFault;
import static dev.plangate.plan.Cases.call;
import static dev.plangate.plan.Cases.covering;
import static dev.plangate.plan.Cases.match;
import static dev.plangate.plan.Cases.plan;
import static dev.plangate.plan.Cases.reasons;
import static dev.plangate.plan.Cases.step;
import static dev.plangate.plan.Cases.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.plan.Match.CoveringStep;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanMatcherTest {
    private static final String READ_PROPERTIES = "{path: {default: '.'}, head: {default: 10}}";
    private static final Tool READ =
            tool("read_file", "{consequence: 'read', arguments: {path: 'read_path'}}", READ_PROPERTIES);
    private static final Tool WRITE = tool(
            "write_file",
            "{arguments: {path: 'write_path', content: 'payload', 'edits/*/text': 'payload', cc: 'recipient',"
                    + " 'content/force': 'gate', 'content/copy': 'write_path'}}",
            "{path: {}, content: {}, mode: {default: 'create'}, cc: {default: ''}, edits: {}, options: {}}");

    @Test
    void givesEveryCoveringStepInPlanOrder() {
        SignedPlan plan = plan(
                step("look", "read_file", "arguments: {path: {under: '.'}}"),
                step("other", "write_file", "arguments: {path: {equals: 'b'}}"),
                step("draft", "write_file", "arguments: {path: {equals: 'a'}}, after: 'look'"),
                step("fix", "write_file", "arguments: {path: {under: '.'}}, max_calls: 3, after: 'draft'"));

        assertThat(covering(PlanMatcher.match(plan, call(WRITE, "{path: 'a', content: 'text'}"), MatchContext.NONE)))
                .containsExactly(
                        new CoveringStep("draft", 1, List.of("look"), true, false),
                        new CoveringStep("fix", 3, List.of("draft"), false, false));
        assertThat(covering(PlanMatcher.match(plan, call(READ, "{path: 'a'}"), MatchContext.NONE)))
                .containsExactly(new CoveringStep("look", null, List.of(), true, false));
    }

    @Test
    void anUnplannedToolCitesTheNearestStep() {
        SignedPlan plan = plan(
                step("list", "list_directory", ""),
                step("save", "write_files", ""),
                "{id: 'far', server: 'elsewhere', tool: 'write_file'}");

        Match match = PlanMatcher.match(plan, call(WRITE, "{}"), MatchContext.NONE);

        assertThat(((Match.Refused) match).nearestStep()).isEqualTo("save");
        assertThat(reasons(match)).singleElement().satisfies(reason -> {
            assertThat(reason.code()).isEqualTo("plan_tool");
            assertThat(reason.message()).contains("\"s/write_file\"", "step \"save\"", "get a plan signed");
        });
    }

    @Test
    void aMismatchCitesTheStepWithFewestFaults() {
        SignedPlan plan = plan(
                step("far", "write_file", "arguments: {path: {equals: 'z'}}"),
                step("near", "write_file", "arguments: {path: {under: 'out'}, mode: {any: true}}"));

        assertThat(reasons(PlanMatcher.match(plan, call(WRITE, "{path: 'a', mode: 'append'}"), MatchContext.NONE)))
                .containsExactly(new Reason(
                        "plan_argument",
                        "path",
                        "The plan's nearest step, \"near\", does not cover this call: the argument \"path\" is"
                                + " \"/srv/docs/a\", which is not under \"out\". Change the call to fit the step, or"
                                + " get a plan signed that covers it.",
                        "steps[1].arguments.path",
                        null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            arguments: {}                                     | {path: 'a'}           | "path" is not named
            other_arguments: 'any'                            | {path: 'a'}           | "path" is not named
            arguments: {}                                     | {}                    | has a default
            arguments: {}                                     | {path: null}          | "path" is not named
            arguments: {path: {under: '.', optional: true}}   | {path: null}          |
            arguments: {path: {under: '.'}}                   | {}                    |
            arguments: {path: {under: 'out', optional: true}} | {}                    | is "/srv/docs"
            arguments: {path: {under: 'out', optional: true}} | {path: null}          | is "/srv/docs"
            arguments: {path: {any: true}}                    | {path: 'a', head: 99} |
            arguments: {path: {any: true}, head: {max: 10}}   | {}                    |
            arguments: {path: {any: true}, head: {max: 9}}    | {}                    | is 10 but
            arguments: {path: {any: true}, head: {max: 9, optional: true}} | {head: null} | is 10 but
            arguments: {path: {any: true}, tail: {max: 9}}    | {}                    |
            arguments: {path: {any: true}, tail: {max: 9}}    | {tail: 10}            | is 10 but
            """)
    void aReadMustNameItsTargets(String step, String arguments, String fault) {
        assertFault(match(step, call(READ, arguments)), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            }                                           | content: 'text'                   |
            }                                           | mode: 'append'                    | "mode" is not named
            }                                           | mode: null                        | "mode" is not named
            }                                           | extra: []                         | "extra" is not named
            }                                           | '': {path: 'b'}                   | "" is not named
            }, other_arguments: 'any'                   | mode: 'append', extra: 1          |
            }, other_arguments: 'any'                   | cc: 'lead@example.com'            | "cc" is not named
            }, other_arguments: 'any'                   | cc: []                            |
            , mode: {equals: 'create'}}                 | content: ''                       |
            , mode: {equals: 'append'}}                 | content: ''                       | must equal "append"
            , options: {any: true}}                     | content: ''                       | "options" is missing
            , options: {any: true, optional: true}}     | content: ''                       |
            , cc: {equals: 'a@b.c', optional: true}}    | content: ''                       |
            , cc: {equals: 'a@b.c'}}                    | content: ''                       | must equal
            }                                           | edits: [{text: 'a'}]              |
            }                                           | edits: []                         |
            }                                           | edits: [{text: 'a', line: 1}]     | "edits/0/line" is not named
            }                                           | 'edits/0/text': 'a'               | is not named
            , edits: {max_items: 1}}                    | edits: [{text: 'a', line: 1}]     |
            , 'options/a': {max: 1, optional: true}}    | options: {}                       |
            , 'options/a': {max: 1, optional: true}}    | options: {a: 1, b: 1}             | "options/b" is not named
            , 'options/a': {max: 1, optional: true}}    | options: {'0': {a: 5}}            | "options/0/a" is not named
            }                                           | content: {body: 'text'}           |
            }                                           | content: {force: true}            | "content/force" is not named
            }, other_arguments: 'any'                   | content: {force: true}            |
            }, other_arguments: 'any'                   | content: {copy: 'b'}              | "content/copy" is not named
            """)
    void aWriteMustNameAllButItsPayloads(String restOfStep, String otherArguments, String fault) {
        assertFault(
                match(
                        "arguments: {path: {equals: 'a'}" + restOfStep,
                        call(WRITE, "{path: 'a', " + otherArguments + "}")),
                fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                | {}                                  | true
            {path: {equals: 'a'}}                             | {path: './a'}                       | true
            {path: {equals: 'a'}, content: {equals: 'b'}}     | {path: 'a', content: 'b'}           | true
            {path: {equals: ['a', 'b']}}                      | {path: ['a', 'b']}                  | true
            {path: {equals: 'a'}}                             | {path: ['a']}                       | true
            {'options/a': {equals: 1}}                        | {options: {a: 1}}                   | true
            {path: {equals: 'a'}}                             | {path: 'a', content: 'b'}           | false
            {path: {equals: 'a'}}                             | {path: ['a', 'a']}                  | false
            {path: {one_of: ['a']}}                           | {path: 'a'}                         | false
            {path: {equals: 'a', optional: true}}             | {path: 'a'}                         | false
            {path: {equals: 'a'}}, other_arguments: 'any'     | {path: 'a'}                         | false
            {'edits/*/text': {equals: 'a'}}                   | {edits: [{text: 'a'}, {text: 'a'}]} | false
            """)
    void knowsWhenAStepFixesEveryArgument(String named, String arguments, boolean fixed) {
        assertThat(covering(match("arguments: " + named, call(WRITE, arguments))))
                .extracting(CoveringStep::fixesEveryArgument)
                .containsExactly(fixed);
    }

    @Test
    void aStepLapsesWhenItsToolChanges() {
        String step = "arguments: {path: {any: true}}, digests: {read_file: {definition: '%s', contract: '%s'}}"
                .formatted(READ.definition().digest(), READ.contract().digest());
        Tool redefined = tool("read_file", "{consequence: 'read', arguments: {path: 'read_path'}}", "{path: {}}");
        Tool redeclared = tool("read_file", "{consequence: 'act', arguments: {path: 'read_path'}}", READ_PROPERTIES);

        covering(match(step, call(READ, "{path: 'a'}")));
        for (Tool changed : List.of(redefined, redeclared)) {
            assertThat(reasons(match(step, call(changed, "{path: 'a'}"))))
                    .extracting(Reason::code, Reason::rule)
                    .containsExactly(tuple("plan_tool", "steps[0].digests"));
        }
    }

    @Test
    void reasonsAreFewShortAndPlainText() {
        String flood = IntStream.range(0, 1000)
                .mapToObj(i -> "'" + i + "\\n" + "k".repeat(1000) + "': 1")
                .collect(Collectors.joining(",", "{", "}"));

        assertThat(reasons(match("", call(WRITE, flood)))).hasSize(10).allSatisfy(reason -> {
            assertThat(reason.message()).hasSizeLessThan(500).doesNotContain("\n");
            assertThat(reason.argument()).hasSizeLessThan(300).doesNotContain("\n");
        });
    }

    @Test
    void aGrantsConstraintsApplyWhereverTheToolHasTheArgument() {
        ArgumentConstraints granted = ArgumentConstraints.read(
                Loose.field("{arguments: {owner: {equals: 'acme'}}}").get("arguments"));
        Tool withOwner = tool("create_issue", "{arguments: {repo: 'resource'}}", "{owner: {}, repo: {}}");

        assertThat(granted.violations(call(withOwner, "{owner: 'acme', repo: 'site', title: 'a'}")))
                .isEmpty();
        assertThat(granted.violations(call(READ, "{path: 'a'}"))).isEmpty();
        assertThat(List.of(call(withOwner, "{owner: 'other'}"), call(withOwner, "{}"), call(READ, "{owner: 'other'}")))
                .allSatisfy(call -> assertThat(granted.violations(call))
                        .extracting(Reason::code, Reason::argument, Reason::rule)
                        .containsExactly(tuple("argument_denied", "owner", "arguments.owner")));
    }

    @Test
    void aNullIsNotEqualToItsDefault() {
        Tool tool =
                Cases.tool("list", "{consequence: 'read', arguments: {path: 'read_path'}}", "{path: {default: '/a'}}");
        String step = "arguments: {path: {equals: '/a'}}";

        Cases.assertFault(Cases.match(step, Cases.call(tool, "{path: null}")), "is null");
        Cases.assertFault(Cases.match(step, Cases.call(tool, "{}")), null);
    }
}
