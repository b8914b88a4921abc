package dev.plangate.gate;

import dev.plangate.config.Configuration;
import dev.plangate.config.ProvenanceSettings;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.facts.ResourceUri;
import dev.plangate.ledger.Ledgers;
import dev.plangate.protocol.RawObject;
import dev.plangate.provenance.Finding;
import dev.plangate.provenance.Source;
import dev.plangate.provenance.Tracer;
import dev.plangate.rego.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Keeps sensitive text out of a resource's web address, and out of what an {@code outbound} server is sent for a
 * resource, a prompt or a completion. Such requests never wait for a person, so they are refused where a tool would ask.
 */
final class ItemOutflow {
    private static final Set<String> CARRIERS = Set.of("uri", "arguments", "argument", "context");

    private ItemOutflow() {}

    /** Fails with a {@link Refusal}, or gives the verdict with what {@code observe} waived. Completes on the loop. */
    static CompletableFuture<Verdict> judge(Backstage backstage, Passage passage, Errand errand, Verdict verdict) {
        Configuration configuration = passage.rules().configuration();
        String uri = errand.params().string("uri");
        boolean web = uri != null && ResourceUri.isWeb(uri);
        if (!configuration.provenance().ledger()
                || !(web || Intake.defaultsOf(configuration, errand.server()).outbound())) {
            return CompletableFuture.completedFuture(verdict);
        }
        boolean asksWhenMixed = configuration.provenance().mixed() == ProvenanceSettings.Mixed.ASK;
        String destination = web ? "a web address" : "the outbound server " + errand.server();
        Ledgers ledgers = backstage.ledgers();
        return passage.resume(ledgers.of(passage.sender().runRef())
                        .thenCompose(ledgers::catchUp)
                        .thenCompose(copy -> backstage
                                .workers()
                                .run(() -> Optional.ofNullable(Tracer.outflow(
                                        copy.ledger(), carried(errand.params()), destination, asksWhenMixed)))))
                .thenApply(found -> found.map(finding -> refuseOrWaive(passage, verdict, reasonFor(finding)))
                        .orElse(verdict));
    }

    private static JsonNode carried(RawObject params) {
        return Json.array()
                .addAll(params.names().stream()
                        .filter(CARRIERS::contains)
                        .map(name -> Json.parse(
                                Objects.requireNonNull(params.get(name)).toBytes()))
                        .toList());
    }

    private static Verdict refuseOrWaive(Passage passage, Verdict verdict, Reason reason) {
        if (!passage.rules().observes()) {
            throw Refusal.deny(reason);
        }
        List<Reason> waived =
                Stream.concat(verdict.waived().stream(), Stream.of(reason)).toList();
        return new Verdict(List.of(), List.of(), false, verdict.grant(), verdict.approvers(), waived, false);
    }

    private static Reason reasonFor(Finding finding) {
        String next = " Only a tool call can wait for a person's approval, so use a tool for this.";
        Source source = finding.source();
        if (source != null) {
            String call = source.call().isEmpty() ? "" : " (call " + source.call() + ")";
            return ReasonCode.SENSITIVE_FLOW
                    .because("This request would take sensitive text from " + source.name() + call + " to "
                            + finding.matched() + "." + next)
                    .under("sensitive");
        }
        return finding.kind() == Finding.Kind.MIXED
                ? ReasonCode.SENSITIVE_FLOW
                        .because("This run has read both untrusted and sensitive text, and this request goes to "
                                + finding.matched() + "." + next)
                        .under("provenance.mixed")
                : ReasonCode.LEDGER_FULL
                        .because("This run's ledger lacks some sensitive text that the run has read, so it cannot tell"
                                + " whether this request takes any to " + finding.matched() + "." + next)
                        .under("limits.ledger_bytes");
    }
}
