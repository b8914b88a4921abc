package dev.plangate.catalog;

import static dev.plangate.catalog.Desk.ANY;
import static dev.plangate.catalog.ToolStatus.APPROVED;
import static dev.plangate.catalog.ToolStatus.CHANGED;
import static dev.plangate.catalog.ToolStatus.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.upstream.View;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTextsTest {
    private static final View OTHER = new View("other", 0);

    private Desk desk;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        desk = new Desk(folder, "attach: first_use", "");
    }

    @AfterEach
    void close() {
        desk.close();
    }

    @Test
    void kindsOfHostKeepTheirOwnVersions() {
        offer(ANY, "One.");
        desk.list("look:Looks.");
        offer(OTHER, "Two.");
        assertThat(texts().instructions(ANY, false)).isEqualTo("One.");
        assertThat(texts().instructions(OTHER, false)).isNull();
        assertThat(texts().prompt(OTHER, "brief").status()).isEqualTo(CHANGED);

        approveWhatWaits();
        offer(ANY, "One.");
        offer(OTHER, "Two.");
        assertThat(texts().entries()).hasSize(4).allMatch(entry -> entry.status() == APPROVED);
        assertThat(texts().instructions(OTHER, false)).isEqualTo("Two.");
        assertThat(texts().instructions(null, false)).isEqualTo("One.");
    }

    @Test
    void aVersionThatOneViewGaveUpIsNotKeptApprovedByAnother() {
        offer(ANY, "One.");
        desk.list("look:Looks.");
        offer(OTHER, "One.");
        offer(OTHER, "Two.");
        assertThat(texts().instructions(ANY, false)).isNull();
        assertThat(texts().prompt(ANY, "brief")).isNull();

        approveWhatWaits();
        offer(OTHER, "One.");
        assertThat(texts().entries()).hasSize(2).allMatch(entry -> entry.status() == CHANGED);
    }

    @Test
    void firstUseTakesEachErasInstructionsButNoChange() {
        desk.instruct(ANY, "One.");
        desk.instruct(OTHER, "Two.");
        assertThat(texts().instructions(OTHER, false)).isEqualTo("Two.");

        desk.instruct(OTHER, "Three.");
        assertThat(texts().instructions(OTHER, false)).isNull();
        assertThat(texts().instructions(ANY, false)).isEqualTo("One.");
    }

    @Test
    void aListThatFailedIsNotTheFirstList() {
        desk.list("look:Looks.");
        desk.failToListPrompts();
        desk.prompts("[{\"name\":\"brief\"}]");
        desk.prompts("[{\"name\":\"brief\"}, {\"name\":\"late\"}]");

        assertThat(texts().entries()).map(CatalogEntry::status).containsExactly(APPROVED, PENDING);
    }

    private void offer(View view, String text) {
        desk.instruct(view, text);
        desk.prompts(view, "[{\"name\":\"brief\",\"description\":\"" + text + "\"}]");
    }

    private void approveWhatWaits() {
        texts().entries()
                .filter(CatalogEntry::awaitsPlainApproval)
                .forEach(entry -> desk.catalog
                        .rule(entry.id(), new Ruling(true, "lead", null))
                        .join());
    }

    private ServerTexts texts() {
        return desk.offers().texts();
    }
}
