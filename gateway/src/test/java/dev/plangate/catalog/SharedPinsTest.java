package dev.plangate.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.store.PinChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test plays another replica, by writing to the store. */
class SharedPinsTest {
    @TempDir
    Path folder;

    @Test
    void aServerThatAnotherReplicaListedFirstIsNoFirstUseHere() throws IOException {
        try (Desk late = new Desk(folder.resolve("late"), "attach: first_use", "");
                Desk first = new Desk(folder.resolve("first"), "attach: first_use", "")) {
            late.pins().write(List.of(new PinChange.Listed("s")), List.of()).join();

            for (Desk desk : List.of(late, first)) {
                desk.catalog.refresh().join();
                desk.list("look:Looks.");
            }

            assertThat(late.status("look")).isEqualTo(ToolStatus.PENDING);
            assertThat(first.status("look")).isEqualTo(ToolStatus.APPROVED);
        }
    }

    @Test
    void approvingAVersionOfferedElsewhereKeepsTheOneOfferedHereAndShowsItToNoHost() throws IOException {
        try (Desk desk = new Desk(folder, "attach: first_use", "")) {
            desk.list("look:Looks.");
            ToolDefinition newer = Desk.tool("look", "Looks closely.");
            desk.pins()
                    .write(List.of(new PinChange.Seen("s", "look", newer.digest(), Json.text(newer.json()))), List.of())
                    .join();

            desk.catalog.besideOffers(server -> List.of(Set.of(newer.digest()))).join();
            CatalogEntry foreign = desk.offers().elsewhere().get(0);
            desk.catalog.rule(foreign.id(), new Ruling(true, "lead", null)).join();

            assertThat(foreign.status()).isEqualTo(ToolStatus.CHANGED);
            assertThat(desk.offers().everything()).hasSize(2).allMatch(entry -> entry.status() == ToolStatus.APPROVED);
            assertThat(desk.offers().entries()).noneMatch(entry -> entry.id().equals(foreign.id()));

            desk.catalog.besideOffers(server -> List.of()).join();
            assertThat(desk.offers().everything()).hasSize(1);
        }
    }
}
