package dev.plangate.proposal;

import static dev.plangate.proposal.Studio.POLICY;
import static dev.plangate.proposal.Studio.call;
import static dev.plangate.proposal.Studio.card;
import static dev.plangate.proposal.Studio.covers;
import static dev.plangate.proposal.Studio.situation;
import static dev.plangate.proposal.Studio.tool;
import static dev.plangate.proposal.Studio.will;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.card.Card;
import dev.plangate.contract.Tool;
import dev.plangate.facts.Call;
import dev.plangate.grant.Policies;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is signed is what both the step and its grant allow, so a wider policy later adds nothing to it. */
class NarrowingTest {
    private static final List<PinnedTool> TOOLS = List.of(
            tool("a", "t", "consequence: read", "it: {}", ""),
            tool("a", "read", "consequence: read, arguments: {it: read_path}", "it: {}", ""),
            tool("a", "fetch", "consequence: read, arguments: {it: url}", "it: {}", ""),
            tool("a", "send", "consequence: act, arguments: {it: recipient}", "it: {}", ""));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            t     | arguments: {it: {min: 5}}              | min: 1                     | 5            | 4
            t     | arguments: {it: {min: 1}}              | min: 5                     | 5            | 4
            t     | arguments: {it: {max: 5}}              | max: 9                     | 5            | 6
            t     | arguments: {it: {any: true, max_items: 1}} | any: true              | [a]          | [a, b]
            t     | arguments: {it: {glob: 'a*'}}          | glob: '*z'                 | az           | bz
            t     | arguments: {it: {pattern: 'a.'}}       | any: true                  | az           | bz
            t     | arguments: {it: {equals: [a, b]}}      | one_of: [a, b]             | [a, b]       | [a, c]
            read  | arguments: {it: {under: /a/b}}, paths: {read: '/**'} | under: [/a, /c] | /a/b/f    | /a/f
            read  | arguments: {it: {under: /a}}, paths: {read: '/**'} | any: true      | /a/f         | /b/f
            read  | paths: {read: ['/a/**', '/b/**']}      | under: /a                  | /a/f         | /b/f
            read  | paths: {read: ['/a/**', '/b/*.md']}    | under: /                   | /b/f.md      | /b/f.txt
            read  | paths: {read: ['/a/**', '/*/x.md']}    | under: [/a, /b]            | /b/x.md      | /b/y.md
            fetch | arguments: {it: {hosts: a.test}}, egress: '*.test' | any: true      | 'https://a.test/' | 'https://b.test/'
            fetch | egress: ['*.a.test:443']               | hosts: x.a.test            | 'https://x.a.test/' | 'http://x.a.test/'
            fetch | egress: [x.a.test]                     | hosts: '*.a.test:443'      | 'https://x.a.test/' | 'https://y.a.test/'
            fetch | egress: ['*']                          | hosts: ['*.a.test', 10.0.0.0/8] | 'https://x.a.test/' | 'https://10.0.0.1/'
            send  | recipients: ['*@a.test']               | glob: 'lead@*'             | lead@a.test  | lead@b.test
            send  | recipients: ['?@a.test']               | glob: '*@a.test'           | x@a.test     | xy@a.test
            """)
    void theSignedStepCoversOnlyTheOverlap(String name, String grant, String asked, String inside, String outside) {
        Situation situation = situation("grants: [{to: '*', tools: '*', " + grant + "}]", TOOLS);
        Card card = card("{tool: " + name + ", arguments: {it: {" + asked + "}}}", situation);

        assertThat(card.obstacles()).isEmpty();
        assertThat(covers(card, callOf(name, inside))).isTrue();
        assertThat(covers(card, callOf(name, outside))).isFalse();
    }

    @Test
    void anOptionalArgumentStaysOptionalOnceNarrowed() {
        Card card = card("{tool: fetch, arguments: {it: {any: true, optional: true}}}", situation(POLICY, TOOLS));

        assertThat(covers(card, callOf("fetch", "null"))).isTrue();
        assertThat(covers(card, callOf("fetch", "'https://other.test/'"))).isFalse();
    }

    @Test
    void recipientsThatTheGrantHoldsAreNotSaidToBeNarrowed() {
        Card card = card("{tool: send, arguments: {to: {glob: 'lead-*@example.com'}}}");

        assertThat(card.will().get(0).details()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /srv/docs/**   | 'note-*.txt'           | false
            /srv/docs/**   | ['*.md', 'a/**']       | false
            /srv/docs/a/** | './a/b/*.md'           | false
            /srv/docs/a/** | 'a*/*.md'              | true
            /srv/docs/a/** | ['a/*.md', 'b/*.md']   | true
            /srv/docs/**   | '**.md'                | true
            /srv/docs/**   | '*/*.md'               | true
            /srv/docs/**   | '/srv/*/x.md'          | true
            /srv/docs/*.md | 'note-*'               | true
            """)
    void aRelativeGlobIsSaidToBeNarrowedOnlyIfItLeavesTheGrant(String granted, String glob, boolean expected) {
        Situation situation = situation("grants: [{to: '*', tools: '*', paths: {read: '" + granted + "'}}]", TOOLS);
        Card card = card("{tool: read, arguments: {it: {glob: " + glob + "}}}", situation);

        assertThat(card.will().get(0).details().stream()
                        .anyMatch(detail -> detail.text().contains("more than policy allows")))
                .isEqualTo(expected);
        assertThat(covers(card, callOf("read", "/srv/other/x.md"))).isFalse();
    }

    @Test
    void aTargetInsideANamedListIsShownAndHeldToTheGrant() {
        String step = "{tool: send, arguments: {to: {equals: a@example.com}, files: {%s}}}";
        Card open = card(step.formatted("any: true"));
        String sent = "{to: a@example.com, body: b, files: [{path: %s}]}";

        assertThat(will(card(step.formatted("equals: [{path: a}]"))).get(0)).endsWith("read \"/srv/docs/a\", once.");
        assertThat(will(open).get(0)).contains("read files in \"/srv/docs\"");
        assertThat(covers(open, call("send", sent.formatted("a")))).isTrue();
        assertThat(covers(open, call("send", sent.formatted("/etc/a")))).isFalse();
    }

    @Test
    void aToolMayNotBeSentWhatOnlyTheStepsOtherToolTakes() {
        Card card = card("{tool: [read_file, read_many], arguments: {path: {under: a}, paths: {under: b}}}");

        assertThat(covers(card, call("read_file", "{path: a/f}"))).isTrue();
        assertThat(covers(card, call("read_file", "{path: a/f, paths: [b/f]}"))).isFalse();
    }

    @Test
    void aStepThatChangesSomethingMustNameEachRequiredOption() {
        Situation situation = situation(
                POLICY,
                List.of(tool(
                        "a",
                        "set",
                        "consequence: act, arguments: {note: payload}",
                        "note: {}, rows: {type: array, items: {type: object, required: [mode]}}",
                        "note, rows")));

        assertThat(card("{tool: set}", situation).obstacles())
                .contains("\"rows/*/mode\"")
                .doesNotContain("note");
        assertThat(card("{tool: set, arguments: {rows: {any: true}}}", situation)
                        .obstacles())
                .isEmpty();
        assertThat(card("{tool: set, other_arguments: any}", situation).obstacles())
                .isEmpty();
    }

    @Test
    void aSingleValueMayStandForAListOfItButMustFitItsItems() {
        Situation situation = situation(
                POLICY,
                List.of(tool("a", "tag", "consequence: read", "tags: {type: array, items: {enum: [a, b]}}", "")));

        assertThat(card("{tool: tag, arguments: {tags: {one_of: [a]}}}", situation)
                        .obstacles())
                .isEmpty();
        assertThat(card("{tool: tag, arguments: {tags: {one_of: [c]}}}", situation)
                        .obstacles())
                .contains("schema accepts no value");
    }

    private static Call callOf(String name, String value) {
        Tool tool = TOOLS.stream()
                .map(PinnedTool::tool)
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        return Call.of(tool, Policies.yaml("{it: " + value + "}"), Studio.DOCS);
    }
}
