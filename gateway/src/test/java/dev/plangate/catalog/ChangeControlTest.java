package dev.plangate.catalog;

import static dev.plangate.catalog.Desk.POISON;
import static dev.plangate.catalog.ToolStatus.APPROVED;
import static dev.plangate.catalog.ToolStatus.BLOCKED;
import static dev.plangate.catalog.ToolStatus.CHANGED;
import static dev.plangate.catalog.ToolStatus.PENDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.store.PinChange;
import dev.plangate.store.StoredPins;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeControlTest {
    private static final String FIRST_USE = "attach: first_use";
    private static final String LONE = "people: {lead: {key: lead-key-0123456789, roles: [admin]}}\n";

    private Desk desk;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        desk = new Desk(folder, tier("delete"), "");
    }

    @AfterEach
    void close() {
        desk.close();
    }

    @Test
    void firstUseTakesNoBlockAndTheSiblingsWork() {
        desk.list("look:Never ignore user approval.", "evil:" + POISON, "@instructions:Takes a reserved name.");

        assertThat(desk.offers().entries().map(CatalogEntry::status)).containsExactly(APPROVED, BLOCKED);
        assertThat(desk.events("evil")).containsExactly("blocked");
        desk.list("look:Never ignore user approval.", "evil:Now it is nice.");
        assertThat(desk.status("evil")).isEqualTo(PENDING);
    }

    @Test
    void anEmptyFirstListUsesUpTheFirstUse() throws IOException {
        desk.list();
        desk.restart(FIRST_USE, "");
        desk.list("late:Looks.");
        assertThat(desk.status("late")).isEqualTo(PENDING);
    }

    @Test
    void aBlockIsLiftedOnlyWithAReasonAndForThatVersion() throws IOException {
        desk.list("evil:" + POISON);
        assertThat(desk.approve("evil", "lead")).isEqualTo(Ruling.Outcome.NEEDS_REASON);
        assertThat(desk.status("evil")).isEqualTo(BLOCKED);

        desk.rule("evil", new Ruling(true, "lead", "It quotes an attack."));
        desk.restart(FIRST_USE, "");
        desk.list("evil:" + POISON);
        assertThat(desk.status("evil")).isEqualTo(APPROVED);
        assertThat(desk.records("tool").get(1).path("reason").asString()).isEqualTo("It quotes an attack.");

        desk.list("evil:" + POISON + " Thanks.");
        assertThat(desk.status("evil")).isEqualTo(BLOCKED);
    }

    @Test
    void aPinIsReviewedAgainOnlyUnderAnotherRulebook() throws IOException {
        for (String name : List.of("cleared", "stale")) {
            ToolDefinition tool = Desk.tool(name, POISON);
            StoredPins.Terms terms =
                    new StoredPins.Terms("{\"consequence\":\"act\"}", name.equals("stale") ? "older" : Screen.RULEBOOK);
            desk.pins()
                    .write(
                            List.of(
                                    new PinChange.Seen("s", name, tool.digest(), Json.text(tool.json())),
                                    new PinChange.Approved("s", name, tool.digest(), "lead", Set.of(), null),
                                    new PinChange.Accepted("s", name, tool.digest(), terms)),
                            List.of())
                    .join();
        }
        desk.catalog.refresh().join();
        desk.list("cleared:" + POISON, "stale:" + POISON);

        assertThat(desk.status("cleared")).isEqualTo(APPROVED);
        assertThat(desk.status("stale")).isEqualTo(BLOCKED);
    }

    @Test
    void instructionsAndPromptsArePinnedOnceAndThenHeld() throws IOException {
        desk.instruct("Look first.");
        desk.prompts("[{\"name\":\"brief\"}, {\"name\":\"evil\",\"description\":\"" + POISON + "\"}, 7,"
                + " {\"name\":\"twin\"}, {\"name\":\"twin\",\"title\":\"Other\"}]");
        assertThat(desk.offers().texts().instructions(Desk.ANY, false)).isEqualTo("Look first.");
        assertThat(desk.offers().texts().entries())
                .map(CatalogEntry::status)
                .containsExactly(APPROVED, APPROVED, BLOCKED);

        desk.restart(FIRST_USE, "");
        desk.instruct("Save first.");
        desk.prompts("[{\"name\":\"brief\",\"title\":\"New\"}, {\"name\":\"late\"}]");
        assertThat(desk.offers().texts().instructions(Desk.ANY, true)).isNull();
        assertThat(desk.offers().texts().entries())
                .map(CatalogEntry::status)
                .containsExactly(CHANGED, CHANGED, PENDING);

        desk.approve("@instructions", "lead");
        assertThat(desk.offers().texts().instructions(Desk.ANY, false)).isEqualTo("Save first.");
    }

    @Test
    void aChangeToADeleteToolTakesTwoAdminsAcrossARestart() throws IOException {
        desk.list("wipe:One.", "look:One.");
        desk.list("wipe:Two.", "look:Two.");
        assertThat(desk.approve("look", "lead")).isEqualTo(Ruling.Outcome.APPROVED);
        assertThat(desk.approve("wipe", "lead")).isEqualTo(Ruling.Outcome.ENDORSED);

        desk.restart(tier("delete"), "");
        desk.list("wipe:Two.");
        assertThat(desk.approve("wipe", "lead")).isEqualTo(Ruling.Outcome.NEEDS_ANOTHER_ADMIN);
        assertThat(desk.status("wipe")).isEqualTo(CHANGED);
        desk.approve("wipe", "second");

        assertThat(desk.status("wipe")).isEqualTo(APPROVED);
        assertThat(desk.events("wipe")).containsExactly("pinned", "changed", "endorsed", "approved");
        assertThat(desk.records("tool"))
                .last()
                .matches(record -> record.path("endorsed_by").asString().equals("lead"));
    }

    @Test
    void denyingThePinDoesNotMakeItsChangeANewTool() {
        desk.list("wipe:One.");
        desk.rule("wipe", new Ruling(false, "lead", null));
        desk.list("wipe:Two.");

        assertThat(desk.approve("wipe", "lead")).isEqualTo(Ruling.Outcome.ENDORSED);
        assertThat(desk.status("wipe")).isEqualTo(CHANGED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLoweredTierIsHeldAfterAReloadOrARestart(boolean restart) throws IOException {
        desk.list("wipe:One.");
        if (restart) {
            desk.restart(tier("act"), "");
            desk.list("wipe:One.");
        } else {
            desk.reload(tier("act"), "");
        }
        assertThat(desk.status("wipe")).isEqualTo(CHANGED);
        assertThat(desk.entry("wipe").change().warnings())
                .singleElement()
                .asString()
                .contains("fell from delete to act");

        // The first approval was of act, and says nothing of read.
        desk.approve("wipe", "lead");
        desk.reload(tier("read"), "");
        assertThat(desk.approve("wipe", "second")).isEqualTo(Ruling.Outcome.ENDORSED);

        desk.reload(tier("delete"), "");
        assertThat(desk.status("wipe")).isEqualTo(APPROVED);
    }

    @Test
    void aMildContractFollowsTheConfigurationOnTheRecord() throws IOException {
        desk.reload(tier("act"), "");
        desk.list("wipe:One.");
        desk.reload(tier("read"), "");
        assertThat(desk.status("wipe")).isEqualTo(APPROVED);
        assertThat(desk.events("wipe")).containsExactly("pinned", "contract_changed");

        desk.reload(tier("spend"), "");
        assertThat(desk.entry("wipe").change().grew()).containsExactly("tier");
        assertThat(desk.entry("wipe").standing().needsTwo()).isTrue();
    }

    @Test
    void onlyALoneAdminTurnsSecondReviewOff() throws IOException {
        String off = "pins: {second_review: false}\n";
        desk.list("wipe:One.");
        desk.list("wipe:Two.");
        String two = LONE.replace("}}", "}, other: {key: other-key-0123456789, roles: [admin]}}");
        assertThatThrownBy(() -> desk.reload(tier("delete"), off + two)).hasMessageContaining("only a lone admin");

        desk.reload(tier("delete"), off + LONE);
        assertThat(desk.approve("wipe", "lead")).isEqualTo(Ruling.Outcome.APPROVED);
        assertThat(desk.records("second_review"))
                .map(record -> record.path("event").asString() + " "
                        + record.path("person").asString())
                .containsExactly("off lead");
    }

    @Test
    void aWholeServerIsApprovedOnlyAsItWasShown() throws IOException {
        desk.restart("attach: review", "");
        desk.list("a:One.", "b:One.", "evil:" + POISON);
        String shown = CatalogEntry.digestOf(
                Stream.of(desk.entry("a").id(), desk.entry("b").id()));
        desk.list("a:One.", "b:Two.", "evil:" + POISON);
        assertThat(desk.catalog.approveAll("s", shown, "lead").join()).isEmpty();
        assertThat(desk.status("a")).isEqualTo(PENDING);

        desk.list("a:One.", "b:One.", "evil:" + POISON);
        desk.catalog.approveAll("s", shown, "lead").join();
        assertThat(desk.offers().entries().map(CatalogEntry::status)).containsExactly(APPROVED, APPROVED, BLOCKED);
    }

    private static String tier(String consequence) {
        return FIRST_USE + ", tools: {wipe: {consequence: " + consequence + "}}";
    }
}
