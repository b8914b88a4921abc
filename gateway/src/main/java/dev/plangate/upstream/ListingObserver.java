package dev.plangate.upstream;

import dev.plangate.contract.ToolDefinition;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Told what a server offers, from any thread. */
public interface ListingObserver {
    /** The session that gave this list takes no call until the future completes. */
    CompletableFuture<?> onListed(String server, List<ToolDefinition> tools);

    /** No session with the server could be opened. It is being retried. */
    void onUnavailable(String server, String why);
}
