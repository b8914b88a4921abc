package dev.plangate.audit;

import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.PlanRef;
import dev.plangate.store.StoredApproval;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes every kind of record but a chain's own. Thread-safe; each record is serialised on the caller's thread. */
public final class AuditRecords {
    private static final int MOST_GROUPS = 256;

    private final Clock clock;

    public AuditRecords(Clock clock) {
        this.clock = clock;
    }

    public DecisionRecord decision(String agent, @Nullable String run, @Nullable String session) {
        return new DecisionRecord(clock, agent, run, session);
    }

    public AuditEntry outcome(String decisionId, OutcomeStatus status, Duration duration, long resultBytes) {
        return new RecordWriter("outcome", clock)
                .text("decision_id", decisionId)
                .text("status", WireNames.of(status))
                .number("duration_us", TimeUnit.MICROSECONDS.convert(duration))
                .number("result_bytes", resultBytes)
                .finish(false);
    }

    public AuditEntry approvalAnswered(ApprovalSubject subject, StoredApproval.Reply reply) {
        return approval(subject, WireNames.of(reply.answer()), reply.person())
                .textIfAny("note", reply.note() == null ? null : Redaction.maskCredentials(reply.note()))
                .finish(false);
    }

    public AuditEntry approvalExpired(ApprovalSubject subject) {
        return approval(subject, "expired", null).finish(false);
    }

    /**
     * A change to a tool's pin.
     *
     * @param previousDigest the version that was approved until now, if any
     * @param person null when the gateway only noticed something
     */
    public AuditEntry tool(
            ToolEvent event,
            String server,
            String tool,
            String digest,
            @Nullable String previousDigest,
            @Nullable String person,
            ToolEvent.Details details) {
        return new RecordWriter("tool", clock)
                .text("event", WireNames.of(event))
                .text("server", server)
                .text("tool", tool)
                .text("digest", digest)
                .textIfAny("previous_digest", previousDigest)
                .textIfAny("contract_digest", details.contractDigest())
                .treeIfAny("findings", details.findings().isEmpty() ? null : Json.array(details.findings()))
                .text("person", person)
                .textIfAny("endorsed_by", details.endorsedBy())
                .textIfAny("reason", details.reason())
                .finish(false);
    }

    /** Second review was switched; {@code person} is the lone admin of a configuration that turns it off. */
    public AuditEntry secondReview(boolean on, @Nullable String person) {
        return new RecordWriter("second_review", clock)
                .text("event", on ? "on" : "off")
                .text("person", person)
                .finish(true);
    }

    /** Synced, because a plan must not come back to life after a power loss. */
    public AuditEntry revocation(PlanRef plan, String person) {
        return new RecordWriter("revocation", clock)
                .text("issuer", plan.issuer())
                .text("plan", plan.id())
                .text("person", person)
                .finish(true);
    }

    /** {@code person} is null when the key was nobody's. {@code address} is where the attempt came from. */
    public AuditEntry login(@Nullable String person, boolean succeeded, String address) {
        return new RecordWriter("login", clock)
                .text("person", person)
                .flag("succeeded", succeeded)
                .text("address", address)
                .finish(false);
    }

    /** The configuration does not list this person, so the record says what their issuer made of them. */
    public AuditEntry issuerLogin(
            String person, String address, String subject, List<String> roles, List<String> groups) {
        return new RecordWriter("login", clock)
                .text("person", person)
                .flag("succeeded", true)
                .text("address", address)
                .text("subject", subject)
                .treeIfAny("roles", Json.array(roles))
                .treeIfAny(
                        "groups", Json.array(groups.stream().limit(MOST_GROUPS).toList()))
                .finish(false);
    }

    public AuditEntry personalKey(String person, String event, @Nullable Instant expires) {
        return new RecordWriter("personal_key", clock)
                .text("person", person)
                .text("event", event)
                .textIfAny("expires", expires == null ? null : expires.toString())
                .finish(false);
    }

    /** Another configuration takes effect. The lists name servers. */
    public AuditEntry reload(
            String trigger, String policy, String previousPolicy, List<String> started, List<String> stopped) {
        return new RecordWriter("reload", clock)
                .text("trigger", trigger)
                .text("policy", policy)
                .text("previous_policy", previousPolicy)
                .treeIfAny("servers_started", Json.array(started))
                .treeIfAny("servers_stopped", Json.array(stopped))
                .finish(false);
    }

    private RecordWriter approval(ApprovalSubject subject, String answer, @Nullable String person) {
        return new RecordWriter("approval", clock)
                .text("approval", subject.approvalId())
                .text("kind", "call")
                .text("answer", answer)
                .text("person", person)
                .text("agent", subject.agent())
                .text("run", subject.run())
                .text("session", subject.session())
                .text("server", subject.server())
                .text("tool", subject.tool())
                .text("shown_digest", subject.shownDigest());
    }
}
