package dev.plangate.upstream;

import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawJson;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Has a server's prompts checked against the pins. */
public final class PromptListing {
    private static final Logger LOG = LoggerFactory.getLogger(PromptListing.class);

    private PromptListing() {}

    /** A malformed prompt costs only itself. Not for an event loop. */
    public static List<JsonNode> of(List<RawJson> items) {
        List<JsonNode> prompts = new ArrayList<>();
        for (RawJson item : items) {
            try {
                prompts.add(item.tree());
            } catch (JacksonException e) {
                LOG.debug("A prompt is left out: {}", SafeText.excerpt(Futures.describe(e)));
            }
        }
        return prompts;
    }

    /** Null for a list that could not be had, which costs the session nothing. Never fails. */
    static CompletableFuture<@Nullable List<JsonNode>> read(
            ServerSession session, ServerInfo info, UpstreamContext context) {
        CompletableFuture<List<JsonNode>> listed = !info.has("prompts")
                ? CompletableFuture.completedFuture(List.of())
                : Pages.read("prompts", page -> session.ask(Mcp.PROMPTS_LIST, page), context)
                        .thenCompose(pages -> context.workers()
                                .run(() -> of(pages.items()))
                                .whenComplete((prompts, failure) -> pages.close()));
        return listed.<@Nullable List<JsonNode>>handle((prompts, failure) -> prompts);
    }
}
