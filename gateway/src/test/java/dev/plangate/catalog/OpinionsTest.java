package dev.plangate.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.advice.Screener;
import dev.plangate.advice.Screening;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpinionsTest {
    private static final String FIRST_USE = "attach: first_use";
    private static final Screener DOWN = entry -> CompletableFuture.failedFuture(new IllegalStateException("down"));

    private final AtomicReference<Screener> screener = new AtomicReference<>(entry -> CompletableFuture.completedFuture(
            entry.json().contains("sly") ? Screening.STRICTEST : Screening.NO_OBJECTION));
    private Desk desk;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        desk = new Desk(folder, FIRST_USE, "");
        desk.screener = entry -> screener.get().screen(entry);
        desk.reload(FIRST_USE, "");
    }

    @AfterEach
    void stop() {
        desk.close();
    }

    @Test
    void theScreenerCanBlockAndCannotClear() throws IOException {
        desk.instruct("Be sly.");
        desk.list("plain:Reads a note.", "sly:Reads a note.", "poisoned:" + Desk.POISON);
        desk.reload(FIRST_USE, "");

        assertThat(desk.status("plain")).isEqualTo(ToolStatus.APPROVED);
        assertThat(desk.status("sly")).isEqualTo(ToolStatus.BLOCKED);
        assertThat(desk.status("@instructions")).isEqualTo(ToolStatus.BLOCKED);
        assertThat(desk.status("poisoned")).isEqualTo(ToolStatus.BLOCKED);
    }

    @Test
    void anOutageBlocksOnlyWhatIsNewAndOnlyUntilItIsOver() {
        desk.list("old:Reads a note.");
        screener.set(DOWN);
        desk.list("old:Reads a note.", "new:Reads a page.");
        assertThat(desk.status("old")).isEqualTo(ToolStatus.APPROVED);
        assertThat(desk.status("new")).isEqualTo(ToolStatus.BLOCKED);

        screener.set(Screener.NONE);
        desk.list("old:Reads a note.", "new:Reads a page.");
        assertThat(desk.status("new")).isEqualTo(ToolStatus.PENDING);
    }
}
