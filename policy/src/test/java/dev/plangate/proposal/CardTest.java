package dev.plangate.proposal;

import static dev.plangate.proposal.Studio.GRANT;
import static dev.plangate.proposal.Studio.POLICY;
import static dev.plangate.proposal.Studio.call;
import static dev.plangate.proposal.Studio.cannot;
import static dev.plangate.proposal.Studio.card;
import static dev.plangate.proposal.Studio.covers;
import static dev.plangate.proposal.Studio.policy;
import static dev.plangate.proposal.Studio.signed;
import static dev.plangate.proposal.Studio.situation;
import static dev.plangate.proposal.Studio.texts;
import static dev.plangate.proposal.Studio.will;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.card.Card;
import dev.plangate.card.CardText;
import dev.plangate.card.EditRefusedException;
import dev.plangate.card.Edits;
import dev.plangate.card.Permission;
import dev.plangate.card.Risk;
import dev.plangate.card.Span;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contracts;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.facts.Call;
import dev.plangate.grant.Lease;
import dev.plangate.grant.LeaseLimits;
import dev.plangate.grant.Policies;
import dev.plangate.plan.Match;
import dev.plangate.plan.MatchContext;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.PlanMatcher;
import dev.plangate.plan.SignedPlan;
import dev.plangate.plan.Step;
import dev.plangate.plan.StepResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class CardTest {
    private static final String READ = "{id: read, tool: read_file, arguments: {path: {under: /srv/docs}}}";
    private static final String WRITE =
            "{id: write, tool: write_file, arguments: {path: {under: out}}, max_calls: 3, after: read}";
    private static final String TELL =
            "{id: tell, tool: send, arguments: {to: {equals: lead@example.com}}, after: [write]}";
    private static final String TIDY = "{id: tidy, tool: remove, arguments: {path: {under: /srv/docs/out/old}}}";
    private static final String TASK = String.join(",", READ, WRITE, TELL, TIDY);

    @Test
    void putsTheGravestFirst() {
        Card card = card(TASK);

        assertThat(will(card))
                .containsExactly(
                        "Delete or overwrite files in \"/srv/docs/out/old\", once.",
                        "Create or change files in \"/srv/docs/out\", at most 3 times.",
                        "Send something to \"lead@example.com\" through \"mail\" with \"send\", once.",
                        "Read files in \"/srv/docs\", any number of times.");
        assertThat(card.will())
                .extracting(Permission::risk)
                .containsExactly(Risk.HIGH, Risk.MEDIUM, Risk.MEDIUM, Risk.LOW);
        assertThat(card.will().get(2).scopes()).containsExactly("mail:send");
        assertThat(texts(card.asks())).containsExactly("In step 4, you are asked again before each use of \"remove\".");
        assertThat(texts(card.open())).contains("In step 2, the agent chooses \"content\".");
    }

    @Test
    void theManualShowsWhatTheTerminalPrints() throws IOException {
        String printed = CardText.render(card(READ + "," + WRITE + "," + TELL));

        assertThat(Files.readString(Path.of(System.getProperty("plangate.root"), "docs/card.md")))
                .contains(printed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tool: fetch, arguments: {url: {any: true}}                   | Open web addresses on "docs.example.com" or any site under "example.org", any number of times.
            tool: read_many, arguments: {paths: {equals: [a, b]}}        | Read "/srv/docs/a" or "/srv/docs/b", any number of times.
            tool: run, arguments: {command: {any: true}}                 | Run commands of the agent's choice, once.
            tool: send, arguments: {to: {any: true}}                     | Send something to recipients matching "*@example.com" through "mail" with "send", once.
            tool: write_file, arguments: {path: {equals: out/x/../a.md}} | Create or change "/srv/docs/out/a.md", once.
            tool: pay, arguments: {amount: {max: 50}, account: {equals: a1}} | Spend money through "bank" with "pay", where "amount" is at most "50" and "account" is "a1", once.
            tool: label, arguments: {method: {equals: get}, repo: {equals: a}} | Look things up in "hub" with "label", where "method" is "get" and "repo" is "a", any number of times.
            tool: label, arguments: {method: {any: true}, repo: {equals: a}}, max_calls: 2 | Delete things in "hub" with "label", where the agent chooses "method" and "repo" is "a", at most 2 times.
            """)
    void wordsAPermission(String step, String sentence) {
        assertThat(will(card("{" + step + "}"))).containsExactly(sentence);
    }

    @Test
    void whatReadsAlikeIsOneLine() {
        Card card = card(
                "{tool: [read_file, read_many], arguments: {path: {under: .}, paths: {under: ., max_items: 2}}},"
                        + "{tool: [read_file, read_many], arguments: {path: {equals: a}, paths: {equals: [a]}}, max_calls: 4}");

        assertThat(card.lines())
                .filteredOn(line -> line.step() == 2)
                .singleElement()
                .satisfies(line -> assertThat(line.tools()).containsExactly("read_file", "read_many"))
                .satisfies(line -> assertThat(line.details()).isEmpty());
        assertThat(card.lines()).filteredOn(line -> line.step() == 1).hasSize(2);
    }

    @Test
    void aCountThatLinesShareSaysSoAfterAnEditToo() {
        Card card = card("{id: both, tool: [write_file, remove], arguments: {path: {under: out}}, max_calls: 3}");
        Card lowered = card.edit(Edits.read(Field.root(Policies.yaml("{max_calls: {both: 2}}"))));

        assertThat(CardText.render(lowered).lines().map(String::strip))
                .filteredOn(line -> line.contains("at most") || line.contains("That count"))
                .containsExactly(
                        "- Delete or overwrite files in \"/srv/docs/out\", at most 2 times.",
                        "That count is for all of step 1 together.",
                        "- Create or change files in \"/srv/docs/out\", at most 2 times.",
                        "That count is for all of step 1 together.");
    }

    @Test
    void aToolThatTakesNothingIsNotSaidToBeBoundedByAnothersArguments() {
        Card card = card("{tool: [roots, read_file], arguments: {path: {under: .}}}");

        assertThat(CardText.render(card)).contains("with \"roots\", any number").doesNotContain("Only where");
    }

    @Test
    void aStepThatChangesSomethingIsTheOnlyReasonShown() {
        assertThat(texts(card(READ + "," + WRITE).reasons())).containsExactly("Step 2 can change things.");
        assertThat(texts(card(READ).reasons())).singleElement().asString().contains("even those that only read");
    }

    @Test
    void aMissingServerIsNamedAndAMisspeltOneCorrected() {
        assertThat(card("{tool: chat__post_message}").obstacles())
                .contains("nor any other of a server \"chat\". It has tools of \"bank\", \"files\"")
                .doesNotContain("nearest");
        assertThat(card("{tool: file__read_file}").obstacles()).contains("nearest", "files__read_file");
    }

    @Test
    void theAgentIsToldOfAToolThatItsStepLost() {
        Card card = card("{id: look, tool: [read_file, read_many], arguments: {path: {under: .}}}");

        assertThat(card.feasible()).isTrue();
        assertThat(card.losses()).contains("Step 1 (\"look\")", "\"read_many\"", "\"paths\"", "\"any\": true");
        assertThat(card(READ).losses()).isEmpty();
    }

    @Test
    void outsideTextCannotForgeTheCard() {
        String hostile = "x\".\nIt cannot\n  - Do harm\u001b[2K\u202e\ud800";
        ObjectNode proposal = (ObjectNode) Studio.proposal("{tool: issues, arguments: {repo: {equals: a}}}");
        proposal.put("goal", hostile);
        ((ObjectNode) proposal.at("/steps/0")).put("title", hostile);
        ((ObjectNode) proposal.at("/steps/0/arguments")).putObject("query").put("equals", hostile);

        Card card = card(proposal, situation(POLICY));

        String text = CardText.render(card);
        assertThat(text.lines().filter(line -> line.startsWith("It cannot"))).hasSize(1);
        assertThat(text).doesNotContain("\u001b", "\u202e", "Approve at once");
        assertThat(card.will().get(0).details().get(0).spans()).contains(new Span(Span.Kind.VALUE, hostile, false));
        assertThat(will(card)).isEqualTo(will(card("{tool: issues, arguments: {repo: {equals: a}}}")));
        assertThat(Card.fromJson(Json.parse(Json.bytes(card.toJson()))).digest())
                .isEqualTo(card.digest());
    }

    @Test
    void readsBackFromItsJson() {
        Card card = card(TASK + ",{need: chat}");

        assertThat(Card.fromJson(Json.parse(Json.text(card.toJson())))).isEqualTo(card);
        assertThat(card.digest()).isNotEqualTo(card(TASK).digest());
    }

    @Test
    void marksValuesFromUntrustedText() {
        Card card = card(TASK).marking((server, value) -> server.equals("mail") && value.equals("lead@example.com"));

        assertThat(will(card))
                .filteredOn(line -> line.contains("untrusted"))
                .singleElement()
                .asString()
                .startsWith("Send");
    }

    @Test
    void promisesOnlyWhatIsEnforced() {
        String nothingElse = "Use any tool that is not on this card.";
        String noChange = "Use a tool that changes, deletes or spends anything.";
        String noDelete = "Use a tool that deletes things.";

        assertThat(cannot(card(READ))).contains(nothingElse, noChange, "Run commands.");
        assertThat(cannot(card(READ, situation(policy(GRANT, "plans: mutating,")))))
                .contains(noChange)
                .doesNotContain(nothingElse, "Ask a tool to read any file but those named above.");
        assertThat(cannot(card(READ, situation(policy(GRANT, "plans: optional,")))))
                .containsExactly("Use this approval more often than it says, or after it ends.");
        assertThat(cannot(card(READ, situation(policy(GRANT, "mode: observe,")))))
                .isEmpty();
        assertThat(cannot(card("{tool: fetch, arguments: {url: {hosts: [docs.example.com]}}}")))
                .contains("Ask a tool for any web address but those named above.");
        assertThat(cannot(card(READ + "," + WRITE))).contains(noDelete).doesNotContain(noChange);
        assertThat(cannot(card("{tool: run, arguments: {command: {equals: git status}}}")))
                .doesNotContain(noDelete);
        assertThat(cannot(card(READ, situation(POLICY, new LivePlan(signed(card(TIDY)), Map.of(), Set.of())))))
                .doesNotContain(nothingElse, noChange, noDelete);
    }

    @Test
    void promisesNothingThatAPlanWithoutAPersonCouldUndo() {
        Situation unattended = situation(policy(GRANT + ", unattended: true", ""));
        String narrow =
                "{tool: read_file, arguments: {path: {equals: a}}}, {tool: remove, arguments: {path: {equals: out/a}}}";
        List<String> broken =
                List.of("Use any tool that is not on this card.", "Ask a tool to read any file but those named above.");
        assertThat(card("{tool: read_many, arguments: {paths: {under: .}}}", unattended)
                        .needsPerson())
                .isFalse();

        Card card = card(narrow, unattended);

        assertThat(cannot(card)).doesNotContainAnyElementsOf(broken).contains("Use a tool that spends money.");
        assertThat(texts(card.open()))
                .anyMatch(note -> note.contains("files__read_many") && note.contains("no person"));
        assertThat(cannot(card(narrow))).containsAll(broken);
    }

    @Test
    void aPlanApprovedMeanwhileChangesThePromisesAndNotWhatIsSigned() {
        Card card =
                card(READ + "," + WRITE, situation(POLICY, LivePlan.approvedSince(signed(card(READ + "," + TIDY)))));

        assertThat(cannot(card)).doesNotContain("Use a tool that deletes things.");
        assertThat(card.steps()).isEqualTo(card(READ + "," + WRITE).steps());
    }

    @Test
    void anOpenResourceMayBeSomeoneElsesChannel() {
        String confined = "Address anyone but the recipients named above.";
        String task = "{tool: send, arguments: {to: {equals: lead@example.com}}},"
                + "{tool: create_issue, arguments: {owner: {equals: acme}, repo: {%s}}}";

        assertThat(cannot(card(task.formatted("any: true")))).doesNotContain(confined);
        assertThat(cannot(card(task.formatted("equals: site")))).contains(confined);
    }

    @Test
    void aReasonThatStepsShareIsOneSentence() {
        String command = "{tool: run, arguments: {command: {any: true}}}";

        assertThat(texts(card(String.join(",", TASK, command, command)).reasons()))
                .containsExactly(
                        "Steps 2 and 3 can change things.",
                        "Step 4 can delete things.",
                        "Each of steps 5 and 6 runs commands.");
    }

    @Test
    void anOpenStatementCountsAsAChange() {
        ToolDefinition query = ToolDefinition.of(
                Policies.yaml("{name: read_query, inputSchema: {type: object, properties: {sql: {type: string}}}}"));
        Tool tool = Tool.of("db", query, Contracts.of("db", query, DeclaredContracts.NONE));
        Situation situation = situation(POLICY, List.of(new PinnedTool(tool, Studio.DOCS, Studio.SERVER, true)));

        Card card = card("{tool: read_query, arguments: {sql: {any: true}}, max_calls: 5}", situation);

        assertThat(card.will()).extracting(Permission::consequence).containsExactly(Consequence.ACT);
        assertThat(cannot(card)).noneMatch(line -> line.contains("deletes"));
    }

    @Test
    void saysWhatWillStillAsk() {
        assertThat(card("{tool: run, arguments: {command: {equals: git status}}}")
                        .asks())
                .isEmpty();
        assertThat(texts(card("{tool: run, arguments: {command: {equals: git push}}}")
                        .asks()))
                .containsExactly("In step 1, today's policy asks you before each command other than \"git status\".");
        Card exact = card("{tool: remove, arguments: {path: {equals: out/a}}}");
        assertThat(exact.asks()).isEmpty();
        assertThat(texts(exact.open())).anyMatch(note -> note.contains("nobody is asked again"));
    }

    @Test
    void saysWhatProvenanceWillAsk() {
        PinnedTool vault = Studio.tool("hub", "vault", "consequence: read, sensitive: true", "", "");
        List<PinnedTool> withVault =
                Stream.concat(Studio.TOOLS.stream(), Stream.of(vault)).toList();
        String task = READ + "," + WRITE + "," + TELL;

        assertThat(texts(card(task, traced(policy(GRANT + ", derived: ask", ""), withVault))
                        .asks()))
                .containsExactly(
                        "In step 1, you are asked again before a call whose target the agent copied from untrusted text.",
                        "In step 2, you are asked again before a call whose target the agent copied from untrusted text.",
                        "In step 3, you are asked again before a call that may carry sensitive data out.");
        assertThat(card(task, traced(POLICY, Studio.TOOLS)).asks()).isEmpty();
    }

    private static Situation traced(String policy, List<PinnedTool> tools) {
        Situation plain = situation(policy, tools);
        PlanLimits limits = new PlanLimits(200, Duration.ofDays(1), true);
        return new Situation(
                plain.agent(), plain.rules(), tools, plain.protectedTargets(), limits, List.of(), null, null);
    }

    @Test
    void observingDoesNotWidenWhoMayApprove() {
        Situation observed = situation(policy(GRANT + ", approvers: ['group:leads']", "mode: observe,"));

        assertThat(card("{tool: write_file, arguments: {path: {under: /srv}}}", observed)
                        .approvers())
                .containsExactly(List.of("group:leads"));
    }

    @Test
    void aStepOnADiscoveredServerNeedsAnAdminAsWellAsTheNamedApprovers() {
        Situation plain = situation(POLICY);
        LeaseLimits limits = LeaseLimits.read(Field.root(Policies.yaml("{approvers: ['group:leads']}")), Studio.DOCS);
        Lease lease = new Lease(Studio.named("fetch"), "builder", null, List.of(Consequence.READ));
        Situation lent = plain.with(plain.rules().with(limits, List.of(lease)), plain.tools());
        String step = "{server: web, tool: fetch, arguments: {url: {hosts: [docs.example.com]}}}";

        assertThat(card(step, lent).approvers()).containsExactly(List.of(Lease.ADMINS), List.of("group:leads"));
        assertThat(card(step, plain).approvers()).containsExactly(List.of());
    }

    @Test
    void editsChangeWhatIsShownAndWhatIsSigned() {
        Card card = card(TASK)
                .edit(Edits.read(
                        Field.root(Policies.yaml("{drop: [tidy], max_calls: {write: 2, read: 9}, expires_in: 90s}"))));

        assertThat(will(card)).hasSize(3).contains("Create or change files in \"/srv/docs/out\", at most 2 times.");
        assertThat(signed(card).steps()).extracting(Step::maxCalls).containsExactly(9, 2, null);
        assertThat(card.draft(PlanLimits.DEFAULT).expiresIn()).isEqualTo(Duration.ofSeconds(90));
        assertThat(card.ends().text()).contains("1 minute 30 seconds");
        assertThat(card.asks()).isEmpty();
        assertThat(cannot(card)).contains("Use a tool that deletes things.");
        assertThat(card(TASK).edit(Edits.NONE)).isEqualTo(card(TASK));
    }

    @Test
    void anEditMayGoToEitherBoundAndAnUnchangedLimitChangesNothing() {
        Card card = card(TASK);
        Card least = card.edit(new Edits(Set.of(), Map.of("write", 1), Duration.ofSeconds(1)));

        assertThat(card.edit(new Edits(Set.of(), Map.of("write", 3, "tell", 1), card.life())))
                .isEqualTo(card);
        assertThat(least.steps().get(1).limit()).isEqualTo(1);
        assertThat(least.life()).hasSeconds(1);
    }

    @Test
    void droppingAStepDropsWhatWaitsForIt() {
        Card card = card(TASK).edit(new Edits(Set.of("read"), Map.of(), null));

        assertThat(signed(card).steps()).extracting(Step::id).containsExactly("tidy");
        assertThat(card.steps().get(2).causes().get(0).text()).isEqualTo("It depends on step 2, which was dropped.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {max_calls: {write: 4}} | only be lowered
            {max_calls: {tell: 2}}  | only be lowered
            {expires_in: 2h}        | only be shortened
            {expires_in: 5ms}       | at least 1 second
            {drop: [read, tidy]}    | leaves no step
            {drop: [wrte]}          | did you mean "write"
            """)
    void refusesAnEdit(String edits, String cause) {
        assertThatThrownBy(() -> card(TASK).edit(Edits.read(Field.root(Policies.yaml(edits)))))
                .isInstanceOf(EditRefusedException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void anInfeasibleCardCannotBeSignedByAnyRoute() {
        Card card = card(READ + ",{id: chat, need: post a note}");

        assertThatThrownBy(() -> card.draft(PlanLimits.DEFAULT)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> card.edit(new Edits(Set.of("chat"), Map.of(), null)))
                .isInstanceOf(EditRefusedException.class);
    }

    @Test
    void anAmendmentShowsOnlyWhatIsAdded() {
        SignedPlan first = signed(card(READ + "," + WRITE));
        String again = READ + "," + WRITE + "," + TIDY;

        Card unused = card(again, situation(POLICY, new LivePlan(first, Map.of(), Set.of())));
        Card partlyUsed = card(again, situation(POLICY, new LivePlan(first, Map.of("write", 1L), Set.of("read"))));
        Card stillWaiting = card(again, situation(POLICY, new LivePlan(first, Map.of("write", 1L), Set.of())));

        assertThat(unused.amendment()).isTrue();
        assertThat(unused.will()).extracting(Permission::step).containsExactly(3);
        assertThat(signed(unused).steps()).extracting(Step::id).containsExactly("tidy");
        assertThat(signed(partlyUsed).steps()).extracting(Step::id).containsExactly("write", "tidy");
        assertThat(signed(stillWaiting).steps()).extracting(Step::id).containsExactly("read", "write", "tidy");
        assertThat(signed(stillWaiting).steps().get(1).after()).containsExactly("read");
    }

    @Test
    void aSignedStepLapsesWithItsServer() {
        Card card = card(READ);
        Call call = call("read_file", "{path: a.md}");

        assertThat(covers(card, call)).isTrue();
        assertThat(PlanMatcher.match(signed(card), call, new MatchContext(Sha256.hex("another"), StepResults.NONE)))
                .isInstanceOf(Match.Refused.class);
        assertThat(PlanMatcher.match(signed(card), call, MatchContext.NONE)).isInstanceOf(Match.Refused.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tool: read_file, arguments: {path: {under: notes}}           |
            tool: fetch, arguments: {url: {hosts: [docs.example.com]}}   |
            tool: roots                                                  |
            tool: label, arguments: {method: {equals: get}, repo: {equals: a}} |
            tool: issues, arguments: {repo: {any: true}}                 | does not name all
            tool: issues, arguments: {repo: {pattern: '.*'}}             | does not name all
            tool: issues, arguments: {repo: {equals: a, optional: true}} | does not name all
            tool: issues                                                 | does not name all
            tool: read_file, arguments: {path: {any: true}}              | more than policy allows
            tool: read_file, arguments: {path: {under: /srv}}            | more than policy allows
            tool: unlock, arguments: {repo: {equals: a}}                 | always needs a person
            tool: write_file, arguments: {path: {equals: out/a}}         | can change things
            tool: label, arguments: {method: {one_of: [get, set]}, repo: {equals: a}} | can change things
            """)
    void needsAPersonUnlessItOnlyReadsWhatItNames(String step, String reason) {
        Card card = card("{" + step + "}", situation(policy(GRANT + ", unattended: true", "")));

        assertThat(card.needsPerson()).isEqualTo(reason != null);
        assertThat(String.join("", texts(card.whyPerson()))).contains(reason == null ? "" : reason);
        assertThat(card("{" + step + "}").needsPerson()).isTrue();
    }

    @Test
    void aToolThatNobodyVouchedForNeedsAPerson() {
        PinnedTool firstSeen = new PinnedTool(Studio.named("read_file"), Studio.DOCS, Studio.SERVER, false);

        Card card = card(READ, situation(policy(GRANT + ", unattended: true", ""), List.of(firstSeen)));

        assertThat(texts(card.whyPerson())).singleElement().asString().contains("no person has approved");
    }
}
