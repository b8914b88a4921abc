package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobAndWithinTest {
    private static final Tool TOOL = Cases.tool(
            "t",
            "{consequence: 'read', arguments: {path: 'read_path', url: 'url', to: 'recipient', run: 'command'}}",
            "{path: {}, url: {}, to: {}, run: {}, tag: {}}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            path | /srv/docs/*.md           | a.md                          | old/a.md
            path | /srv/**/a.md             | /srv/a.md                     | /srv/docs/../../a.md
            path | note-*.txt               | note-1.txt                    | old/note-1.txt
            path | ./out/**                 | /srv/docs/out/a/b.md          | ../out/a.md
            path | */*.md                   | old/a.md                      | a.md
            path | *                        | a.md                          | /srv/docs
            path | *.md                     | a.md                          | /srv/docs-old/a.md
            url  | https://*.example.org/** | https://a.example.org/b/c     | https://other.test/.example.org/
            to   | *@example.com            | A@Example.com                 | a@example.com, b@other.test
            run  | npm test*                | npm test --watch              | npm test; make
            tag  | v?.*                     | v1.2/x                        | v12
            """)
    void aGlobMatchesTheNormalisedValue(String name, String glob, String passing, String refused) {
        String step = "arguments: {" + name + ": {glob: '" + glob + "'}}";

        assertThat(Cases.match(step, Cases.call(TOOL, "{" + name + ": '" + passing + "'}")))
                .isInstanceOf(Match.Covered.class);
        assertThat(Cases.match(step, Cases.call(TOOL, "{" + name + ": '" + refused + "'}")))
                .isInstanceOf(Match.Refused.class);
    }

    @Test
    void withinNarrowsAStepAndNamesNothingForIt() {
        String within = "within: [{tool: 't', arguments: {path: {under: '/a'}}}]";
        String step = "arguments: {path: {any: true}}, " + within;

        Cases.assertFault(Cases.match(step, Cases.call(TOOL, "{path: '/a/f'}")), null);
        Cases.assertFault(Cases.match(step, Cases.call(TOOL, "{path: '/b/f'}")), "is not under");
        Cases.assertFault(Cases.match(within, Cases.call(TOOL, "{path: '/a/f'}")), "is not named by the step");
    }

    @Test
    void anEntryThatCouldBindNothingIsAnError() {
        assertThatThrownBy(() -> Cases.plan(Cases.step("a", "t", "within: [{tool: 'u'}]")))
                .hasMessageContaining("the step's tools");
        assertThatThrownBy(() -> Cases.plan(Cases.step("a", "t", "within: [{tool: 't', consequences: []}]")))
                .hasMessageContaining("at least one tier");
    }

    @Test
    void aSourceInWithinIsCheckedAndKeptLikeAnyOther() {
        String steps = "{steps: [" + Cases.step("list", "t", "") + ", "
                + Cases.step("use", "t", "within: [{tool: 't', arguments: {tag: {from: '%s'}}}]") + "]}";
        PlanLimits withLedger = new PlanLimits(200, PlanLimits.DEFAULT.longestLife(), true);

        assertThat(Plan.read(Loose.field(steps.formatted("list")), withLedger).isSource("list"))
                .isTrue();
        assertThatThrownBy(() -> Plan.read(Loose.field(steps.formatted("lisst")), withLedger))
                .hasMessageContaining("steps[1].within[0].arguments.tag.from: no step has the id");
        assertThatThrownBy(() -> Plan.read(Loose.field(steps.formatted("list")), PlanLimits.DEFAULT))
                .hasMessageContaining("keeps no ledger");
    }
}
