package dev.plangate.approval;

import dev.plangate.catalog.Catalog;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.ToolStatus;
import dev.plangate.identity.Person;
import dev.plangate.store.PinStore;
import dev.plangate.store.StoredPins;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The queue's tools. A ruling is never final: an admin may approve what was denied, and deny what was approved. */
final class ToolItems {
    private final Catalog catalog;
    private final PinStore pins;

    ToolItems(Catalog catalog, PinStore pins) {
        this.catalog = catalog;
        this.pins = pins;
    }

    static boolean owns(String id) {
        return id.startsWith("tool-");
    }

    CompletableFuture<Void> settledFor(Person person) {
        return Permissions.seesEverything(person) ? catalog.allSettled() : CompletableFuture.completedFuture(null);
    }

    List<QueueItem> list(Person person) {
        if (!Permissions.seesEverything(person)) {
            return List.of();
        }
        return catalog.snapshot()
                .entries()
                .filter(entry -> entry.status().awaitsPerson())
                .map(entry -> item(person, entry))
                .toList();
    }

    CompletableFuture<QueueItem> find(Person person, String id) {
        if (!Permissions.seesEverything(person)) {
            return CompletableFuture.failedFuture(Obstacle.forbidden("Only admins and auditors review tools."));
        }
        return entry(id).thenApply(entry -> item(person, entry));
    }

    CompletableFuture<Void> answer(Person person, String id, Choice choice) {
        if (!Permissions.mayRuleOnTools(person)) {
            return CompletableFuture.failedFuture(Obstacle.forbidden("Only an admin may approve or deny a tool."));
        }
        if (choice != Choice.APPROVE && choice != Choice.DENY) {
            return CompletableFuture.failedFuture(Obstacle.wrongAnswer("This is a tool. Answer approve or deny."));
        }
        return entry(id)
                .thenCompose(offered -> catalog.rule(id, choice == Choice.APPROVE, person.name()))
                .thenApply(before -> before.orElseThrow(Obstacle::notFound))
                .thenCompose(before -> choices(before.status()).contains(choice)
                        ? CompletableFuture.completedFuture(null)
                        : pins.load().thenAccept(stored -> {
                            throw Obstacle.answered(choice, whoRuled(stored, before, choice));
                        }));
    }

    /** An id outlives a restart, so one that is not offered yet may belong to a server that is still starting. */
    private CompletableFuture<CatalogEntry> entry(String id) {
        return offered(id)
                .map(CompletableFuture::completedFuture)
                .orElseGet(() ->
                        catalog.allSettled().thenApply(settled -> offered(id).orElseThrow(Obstacle::notFound)));
    }

    private Optional<CatalogEntry> offered(String id) {
        return catalog.snapshot()
                .entries()
                .filter(entry -> entry.id().equals(id))
                .findFirst();
    }

    private static QueueItem item(Person person, CatalogEntry entry) {
        return new QueueItem.OfferedTool(
                entry, Permissions.mayRuleOnTools(person) ? choices(entry.status()) : List.of());
    }

    private static List<Choice> choices(ToolStatus status) {
        return switch (status) {
            case PENDING, CHANGED -> List.of(Choice.APPROVE, Choice.DENY);
            case DENIED -> List.of(Choice.APPROVE);
            case APPROVED -> List.of(Choice.DENY);
        };
    }

    private static String whoRuled(StoredPins stored, CatalogEntry entry, Choice choice) {
        return stored.pins().stream()
                .filter(pin -> pin.server().equals(entry.tool().server()))
                .flatMap(pin -> pin.versions().stream())
                .filter(version ->
                        version.digest().equals(entry.tool().definition().digest()))
                .map(version -> choice == Choice.APPROVE ? version.approved() : version.denied())
                .filter(Objects::nonNull)
                .map(StoredPins.Ruling::by)
                .findFirst()
                .orElse("an admin");
    }
}
