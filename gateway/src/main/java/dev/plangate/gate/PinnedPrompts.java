package dev.plangate.gate;

import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.ServerTools;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Client;
import dev.plangate.upstream.View;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A host is listed, and may get, only the prompts whose definitions are pinned. */
final class PinnedPrompts {
    private PinnedPrompts() {}

    /** Of what a server has just listed, what may be shown. Completes on any thread. */
    static CompletableFuture<List<RawObject>> among(
            Rules rules, String server, Client client, List<JsonNode> listed, Predicate<String> granted) {
        return rules.upstream(server)
                .view(client)
                .thenCompose(view -> rules.catalog().checkPrompts(server, view.orElseThrow(), listed))
                .thenApply(entries -> entries.stream()
                        .filter(entry -> entry.status().isServed(rules.observes()))
                        .filter(entry -> granted.test(
                                entry.tool().definition().json().path("name").asString()))
                        .map(entry -> entry.ownListing().open())
                        .toList());
    }

    /** Null until the server has listed it to this kind of host. */
    static @Nullable CatalogEntry find(Rules rules, Client client, Lists.Item prompt) {
        View view = rules.upstream(prompt.server()).knownView(client);
        return rules.catalog().offersOf(prompt.server()).texts().prompt(view, prompt.name());
    }

    /** Throws a {@link Refusal} unless it is pinned. */
    static void require(Rules rules, Client client, Lists.Item prompt) {
        ServerTools server = rules.catalog().offersOf(prompt.server());
        CatalogEntry entry = find(rules, client, prompt);
        if (entry == null && server.problem() != null) {
            throw Refusal.deny(Relay.unavailable(prompt.server(), server.problem()));
        }
        if (entry == null) {
            throw Refusal.unlisted(ReasonCode.NOT_GRANTED.because(
                    "Unknown prompt " + SafeText.quote(prompt.name()) + ". Use one from prompts/list."));
        }
        if (!entry.status().isServed(rules.observes())) {
            throw Refusal.deny(Checks.unpinned(entry));
        }
    }
}
