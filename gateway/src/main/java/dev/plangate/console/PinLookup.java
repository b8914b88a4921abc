package dev.plangate.console;

import dev.plangate.catalog.Catalog;
import dev.plangate.catalog.CatalogSnapshot;
import dev.plangate.catalog.Comparison;
import dev.plangate.catalog.History;
import dev.plangate.catalog.ServerTools;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.store.StoredPins;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds the server, name and versions that a request for pins is about, or throws the {@link Problem}. */
final class PinLookup {
    /** Versions that were not named are null. */
    record Asked(History history, StoredPins.@Nullable Version from, StoredPins.@Nullable Version to) {
        @Nullable
        Comparison compare() {
            return history.compare(from, to);
        }
    }

    private final Catalog catalog;

    PinLookup(Catalog catalog) {
        this.catalog = catalog;
    }

    CompletableFuture<ServerTools> server(String name) {
        return catalog.allSettled().thenApply(settled -> {
            CatalogSnapshot snapshot = catalog.snapshot();
            ServerTools server = snapshot.server(name);
            if (server == null) {
                List<String> known =
                        snapshot.servers().stream().map(ServerTools::server).toList();
                throw Problem.notFound("There is no server " + SafeText.quote(name) + Spelling.suggestion(name, known));
            }
            return server;
        });
    }

    CompletableFuture<Asked> history(String server, Parameters query) {
        String name = query.allowOnly("tool", "from", "to").get("tool");
        if (name == null) {
            throw Problem.badRequest("Name the tool with the parameter \"tool\".");
        }
        return server(server)
                .thenCompose(offered -> catalog.history(server, name).thenApply(found -> {
                    History history =
                            found.orElseThrow(() -> Problem.notFound("The server " + server + " has never offered "
                                    + SafeText.quote(name)
                                    + Spelling.suggestion(
                                            name,
                                            offered.everything()
                                                    .map(entry -> entry.tool().name())
                                                    .toList())));
                    return new Asked(
                            history, version(history, query.get("from", "")), version(history, query.get("to", "")));
                }));
    }

    private static StoredPins.@Nullable Version version(History history, String prefix) {
        return prefix.isEmpty()
                ? null
                : history.find(prefix)
                        .orElseThrow(
                                () -> Problem.notFound("Not exactly one kept version has a digest that begins with "
                                        + SafeText.quote(prefix) + "."));
    }
}
