package dev.plangate.approval;

import dev.plangate.audit.ApprovalSubject;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.contract.Consequence;
import dev.plangate.decision.Reason;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.Sha256;
import dev.plangate.document.WireNames;
import dev.plangate.store.StoredApproval;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that a person is told about a call, apart from its arguments. Its names and reasons are outside text.
 *
 * @param approvers who may answer, as the grant names them; empty for the default
 * @param shownDigest a keyed digest of the rest of the prompt and the arguments
 */
public record Prompt(
        String agent,
        @Nullable String owner,
        @Nullable String run,
        String server,
        String tool,
        String toolDigest,
        Consequence consequence,
        List<Reason> reasons,
        boolean sessionOffered,
        List<String> approvers,
        String shownDigest) {

    static Prompt of(Question question, KeyedDigests digests) {
        ObjectNode shown = of(question, "").toJson().put("arguments", Sha256.hex(question.arguments()));
        return of(question, digests.of(shown));
    }

    private static Prompt of(Question asked, String shownDigest) {
        return new Prompt(
                asked.agent(),
                asked.owner(),
                asked.run(),
                asked.server(),
                asked.tool(),
                asked.toolDigest(),
                asked.consequence(),
                asked.reasons(),
                asked.sessionOffered(),
                asked.approvers(),
                shownDigest);
    }

    static Prompt of(StoredApproval approval) {
        Field json = Field.root(Json.parse(approval.question()));
        return new Prompt(
                json.get("agent").text(),
                json.get("owner").orNull(Field::text),
                json.get("run").orNull(Field::text),
                json.get("server").text(),
                json.get("tool").text(),
                json.get("tool_digest").text(),
                json.get("consequence").choice(Consequence.class),
                json.get("reasons").list(reason -> Reason.fromJson(reason.node())),
                json.get("session_offered").bool(),
                json.get("approvers").texts(),
                json.get("shown_digest").text());
    }

    /** What an answer of {@code session} would allow, in a sentence or two that are safe to show. */
    public String sessionReach() {
        if (!sessionOffered) {
            return "This call asks every time, so it cannot be approved for the session.";
        }
        List<String> values = reasons.stream()
                .map(Reason::value)
                .filter(Objects::nonNull)
                .distinct()
                .map(SafeText::quote)
                .toList();
        return "Approving for the session lets " + SafeText.excerpt(agent) + " call "
                + SafeText.excerpt(server + "/" + tool)
                + " again without asking, "
                + (values.isEmpty()
                        ? "with any arguments that policy allows"
                        : "but only for " + String.join(", ", values))
                + ", until this session ends and for at most " + SessionGrants.LIFETIME.toHours()
                + " hours. A call that asks for any other reason still asks.";
    }

    /** Whether it shows the question's tier, to the people who may answer the question. */
    boolean hasTermsOf(Question question) {
        return consequence == question.consequence()
                && approvers.equals(question.approvers())
                && Objects.equals(owner, question.owner());
    }

    ApprovalSubject subject(StoredApproval approval) {
        return new ApprovalSubject(approval.id(), agent, run, approval.session(), server, tool, shownDigest);
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("agent", agent)
                .put("owner", owner)
                .put("run", run)
                .put("server", server)
                .put("tool", tool)
                .put("tool_digest", toolDigest)
                .put("consequence", WireNames.of(consequence))
                .put("session_offered", sessionOffered)
                .put("shown_digest", shownDigest);
        json.set("reasons", Reason.toJson(reasons));
        json.set("approvers", Json.array(approvers));
        return json;
    }
}
