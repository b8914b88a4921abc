package dev.plangate.approval;

import dev.plangate.catalog.Catalog;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.Ruling;
import dev.plangate.catalog.Standing;
import dev.plangate.catalog.ToolStatus;
import dev.plangate.identity.Person;
import dev.plangate.io.Futures;
import dev.plangate.store.PinStore;
import dev.plangate.store.StoredPins;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The queue's tools, with servers' instructions and prompts. A ruling is never final: an admin may approve what was
 * denied, and deny what was approved. A future fails with an {@link Obstacle}, or as the store does.
 */
public final class ToolItems {
    private static final int LONGEST_REASON = 1_000;
    private static final String FOR_ADMINS = "Only an admin may approve or deny a tool.";

    private final Catalog catalog;
    private final PinStore pins;

    public ToolItems(Catalog catalog, PinStore pins) {
        this.catalog = catalog;
        this.pins = pins;
    }

    static boolean owns(String id) {
        return id.startsWith("tool-");
    }

    public static QueueItem.OfferedTool item(Person person, CatalogEntry entry) {
        Standing standing = entry.standing();
        return Permissions.mayRuleOnTools(person)
                ? new QueueItem.OfferedTool(
                        entry,
                        choices(standing, person),
                        standing.needsReason() && !person.name().equals(standing.endorsedBy()))
                : new QueueItem.OfferedTool(entry, List.of(), false);
    }

    /** Approves one version that review blocks. */
    public CompletableFuture<Ruling.Result> unblock(Person person, String id, String reason) {
        if (reason.isBlank() || reason.length() > LONGEST_REASON) {
            return CompletableFuture.failedFuture(Obstacle.wrongAnswer(
                    "Give a reason for the record, of at most " + LONGEST_REASON + " characters."));
        }
        return rule(person, id, new Ruling(true, person.name(), reason.strip()));
    }

    /** See {@link Catalog#approveAll}. */
    public CompletableFuture<List<Ruling.Result>> approveAll(Person person, String server, String shown) {
        if (!Permissions.mayRuleOnTools(person)) {
            return CompletableFuture.failedFuture(Obstacle.forbidden(FOR_ADMINS));
        }
        return catalog.approveAll(server, shown, person.name())
                .thenApply(results -> results.orElseThrow(Obstacle::versionsChanged));
    }

    CompletableFuture<Void> settledFor(Person person) {
        return Permissions.seesEverything(person) ? catalog.allSettled() : Futures.done();
    }

    List<QueueItem> list(Person person) {
        if (!Permissions.seesEverything(person)) {
            return List.of();
        }
        return catalog.snapshot()
                .everything()
                .filter(entry -> entry.status().awaitsPerson())
                .<QueueItem>map(entry -> item(person, entry))
                .toList();
    }

    CompletableFuture<QueueItem> find(Person person, String id) {
        if (!Permissions.seesEverything(person)) {
            return CompletableFuture.failedFuture(Obstacle.forbidden("Only admins and auditors review tools."));
        }
        return entry(id).thenApply(entry -> item(person, entry));
    }

    CompletableFuture<Effect> answer(Person person, String id, Choice choice) {
        if (Permissions.mayRuleOnTools(person) && choice != Choice.APPROVE && choice != Choice.DENY) {
            return CompletableFuture.failedFuture(Obstacle.wrongAnswer("This is a tool. Answer approve or deny."));
        }
        return rule(person, id, new Ruling(choice == Choice.APPROVE, person.name(), null))
                .thenApply(result ->
                        result.outcome() == Ruling.Outcome.ENDORSED ? Effect.AWAITS_SECOND_ADMIN : Effect.SETTLED);
    }

    private CompletableFuture<Ruling.Result> rule(Person person, String id, Ruling ruling) {
        if (!Permissions.mayRuleOnTools(person)) {
            return CompletableFuture.failedFuture(Obstacle.forbidden(FOR_ADMINS));
        }
        Choice choice = ruling.approve() ? Choice.APPROVE : Choice.DENY;
        return entry(id)
                .thenCompose(offered -> catalog.rule(id, ruling))
                .thenApply(result -> result.orElseThrow(Obstacle::notFound))
                .thenCompose(result -> switch (result.outcome()) {
                    case APPROVED, ENDORSED, DENIED -> CompletableFuture.completedFuture(result);
                    case NEEDS_REASON -> throw Obstacle.blocked();
                    case NEEDS_ANOTHER_ADMIN -> throw Obstacle.needsAnotherAdmin();
                    case REPEATED ->
                        pins.load().<Ruling.Result>thenApply(stored -> {
                            throw Obstacle.answered(choice, whoRuled(stored, result.before(), choice));
                        });
                });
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
                .everything()
                .filter(entry -> entry.id().equals(id))
                .findFirst();
    }

    private static List<Choice> choices(Standing standing, Person admin) {
        List<Choice> choices = new ArrayList<>();
        if (standing.status() != ToolStatus.APPROVED
                && !standing.needsReason()
                && !admin.name().equals(standing.endorsedBy())) {
            choices.add(Choice.APPROVE);
        }
        if (standing.status() != ToolStatus.DENIED) {
            choices.add(Choice.DENY);
        }
        return List.copyOf(choices);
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
