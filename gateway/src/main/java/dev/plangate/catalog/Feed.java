package dev.plangate.catalog;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.upstream.ListingObserver;
import dev.plangate.upstream.View;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Takes what one server reports to the catalog's thread. Once the server has been removed or replaced it is no longer
 * heard, so its last words cannot be taken for its successor's.
 */
final class Feed implements ListingObserver {
    private final Catalog catalog;
    private final Workers thread;
    private final ServerPins pins;
    private final CompletableFuture<Void> settled = new CompletableFuture<>();
    private volatile boolean ended;

    Feed(Catalog catalog, Workers thread, ServerPins pins) {
        this.catalog = catalog;
        this.thread = thread;
        this.pins = pins;
    }

    ServerPins pins() {
        return pins;
    }

    CompletableFuture<Void> settled() {
        return settled;
    }

    /** On the catalog's thread. */
    void end() {
        ended = true;
        settled.complete(null);
    }

    @Override
    public CompletableFuture<?> onListed(String server, View view, List<ToolDefinition> tools, boolean announced) {
        return inTurn(() -> catalog.takeListing(server, view, tools, announced));
    }

    @Override
    public void onSurveyed(String server) {
        unawaited(() -> {
            pins.endSurvey();
            settled.complete(null);
        });
    }

    @Override
    public void onUnavailable(String server, String why) {
        unawaited(() -> {
            catalog.markUnavailable(server, why);
            settled.complete(null);
        });
    }

    @Override
    public void onViewEnded(String server, View view) {
        unawaited(() -> catalog.dropView(server, view));
    }

    @Override
    public void onOtherListChanged(String server, String notification) {
        if (!ended) {
            catalog.announce(server, notification);
        }
    }

    @Override
    public boolean hasView(String server, View view) {
        ServerTools tools = catalog.snapshot().server(server);
        return ended || (tools != null && tools.views().containsKey(view));
    }

    @Override
    public boolean isFirstUse(String server) {
        return pins.isFirstUse();
    }

    private void unawaited(Runnable change) {
        Futures.logFailure(inTurn(change), "Updating the catalog");
    }

    private CompletableFuture<?> inTurn(Runnable change) {
        return thread.run(() -> {
            if (!ended) {
                change.run();
            }
            return true;
        });
    }
}
