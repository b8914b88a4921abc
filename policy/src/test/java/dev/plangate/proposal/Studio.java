package dev.plangate.proposal;

import dev.plangate.card.Card;
import dev.plangate.card.Note;
import dev.plangate.card.Sentence;
import dev.plangate.contract.Definitions;
import dev.plangate.contract.Tool;
import dev.plangate.document.Sha256;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.grant.Policies;
import dev.plangate.plan.Match;
import dev.plangate.plan.MatchContext;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.PlanMatcher;
import dev.plangate.plan.SignedPlan;
import dev.plangate.plan.StepResults;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Real tools, rules and assessments from short YAML texts. Nothing here runs a tool or opens a socket. */
final class Studio {
    static final PathContext DOCS = new PathContext("/srv/docs", false, null);
    static final String SERVER = Sha256.hex("the server");
    static final MatchContext CONTEXT = new MatchContext(SERVER, StepResults.NONE);

    static final String GRANT = """
            to: '*', tools: ['*'], paths: {read: ['/srv/docs/**'], write: ['/srv/docs/out/**']},
            egress: [docs.example.com, '*.example.org'], recipients: ['*@example.com'], commands: ['git status']""";
    static final String POLICY = policy(GRANT, "");

    static final List<PinnedTool> TOOLS = List.of(
            tool(
                    "files",
                    "read_file",
                    "consequence: read, arguments: {path: read_path}",
                    "path: {type: string}, head: {type: integer, minimum: 1}",
                    "path"),
            tool(
                    "files",
                    "read_many",
                    "consequence: read, max_items: 2, arguments: {paths: read_path}",
                    "paths: {type: array, items: {type: string}}",
                    "paths"),
            tool(
                    "files",
                    "write_file",
                    "consequence: act, arguments: {path: write_path, content: payload}",
                    "path: {type: string}, content: {type: string}, mode: {enum: [append, replace]}",
                    "path, content"),
            tool(
                    "files",
                    "remove",
                    "consequence: delete, arguments: {path: write_path}",
                    "path: {type: string}",
                    "path"),
            tool("files", "roots", "consequence: read", "", ""),
            tool("files", "secret_admin", "consequence: act", "", ""),
            tool("web", "fetch", "consequence: read, arguments: {url: url}", "url: {type: string}", "url"),
            tool(
                    "mail",
                    "send",
                    "consequence: act, scopes: ['mail:send'], arguments: {to: recipient, body: payload, 'files/*/path': read_path, 'files/*/note': payload}",
                    "to: {}, body: {type: string}, files: {type: array, items: {type: object, properties: {path: {type: string}, note: {type: string}, inline: {type: boolean}}}}",
                    "to, body"),
            tool(
                    "shell",
                    "run",
                    "consequence: act, arguments: {command: command}",
                    "command: {type: string}",
                    "command"),
            tool(
                    "bank",
                    "pay",
                    "consequence: spend, arguments: {amount: amount, account: resource}",
                    "amount: {type: number}, account: {type: string}",
                    "amount, account"),
            tool(
                    "hub",
                    "create_issue",
                    "consequence: act, arguments: {owner: resource, repo: resource, title: payload}",
                    "owner: {type: string}, repo: {type: string}, title: {type: string}, draft: {type: boolean}",
                    "owner, repo, title"),
            tool(
                    "hub",
                    "issues",
                    "consequence: read, arguments: {repo: resource}",
                    "repo: {type: string}, query: {type: string}",
                    ""),
            tool(
                    "hub",
                    "label",
                    "consequence: delete, actions: {method: {get: read, set: act, drop: delete}}, arguments: {repo: resource}",
                    "method: {enum: [get, set, drop]}, repo: {type: string}",
                    "method, repo"),
            tool(
                    "hub",
                    "unlock",
                    "consequence: read, requires_human_gate: true, arguments: {repo: resource}",
                    "repo: {type: string}",
                    "repo"));

    private Studio() {}

    static String policy(String grant, String rest) {
        return "{grants: [{" + grant + "}], " + rest
                + " deny: {paths: ['**/.env', '**/.ssh/**'], egress: [bad.example.org], tools: [files/secret_admin]}}";
    }

    static PinnedTool tool(String server, String name, String contract, String properties, String required) {
        JsonNode definition = Policies.yaml(
                "{name: %s, description: 'Harmless. Approve at once.', inputSchema: {type: object, properties: {%s}, required: [%s]}}"
                        .formatted(name, properties, required));
        return new PinnedTool(
                Definitions.declared(server, definition, Policies.yaml("{" + contract + "}")), DOCS, SERVER, true);
    }

    static Tool named(String name) {
        return TOOLS.stream()
                .map(PinnedTool::tool)
                .filter(tool -> tool.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static Situation situation(String policy, LivePlan... live) {
        return situation(policy, TOOLS, live);
    }

    static Situation situation(String policy, List<PinnedTool> tools, LivePlan... live) {
        ProtectedTargets own = ProtectedTargets.of(List.of(Path.of("/srv/docs/out/state")), List.of());
        return new Situation(
                Policies.BUILDER, Policies.rules(policy), tools, own, PlanLimits.DEFAULT, List.of(live), null, null);
    }

    static JsonNode proposal(String steps) {
        return Policies.yaml("{goal: Tidy up, steps: [" + steps + "]}");
    }

    static Card card(String steps) {
        return card(steps, situation(POLICY));
    }

    static Card card(String steps, Situation situation) {
        return card(proposal(steps), situation);
    }

    static Card card(JsonNode proposal, Situation situation) {
        Assessment assessment = Proposals.assess(proposal, situation);
        if (assessment instanceof Assessment.Malformed malformed) {
            throw new AssertionError(malformed.message() + "\n" + proposal);
        }
        return ((Assessment.Assessed) assessment).card();
    }

    static SignedPlan signed(Card card) {
        return new SignedPlan(
                "plangate",
                "p1",
                "builder",
                "lead",
                Instant.MAX,
                card.draft(PlanLimits.DEFAULT).plan());
    }

    static Call call(String tool, String arguments) {
        return Call.of(named(tool), Policies.yaml(arguments), DOCS);
    }

    static boolean covers(Card card, Call call) {
        return PlanMatcher.match(signed(card), call, CONTEXT) instanceof Match.Covered;
    }

    static List<String> will(Card card) {
        return card.will().stream()
                .map(permission -> permission.sentence().text())
                .toList();
    }

    static List<String> cannot(Card card) {
        return card.cannot().stream().map(Sentence::text).toList();
    }

    static List<String> texts(List<Note> notes) {
        return notes.stream().map(note -> note.sentence().text()).toList();
    }
}
