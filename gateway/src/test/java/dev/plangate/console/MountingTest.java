package dev.plangate.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MountingTest {
    @Test
    void theFirstVisitMountsEachFeatureOnceAndOnAWorker(@TempDir Path dir) throws IOException {
        List<String> threads = new CopyOnWriteArrayList<>();
        try (RunningConsole console = new RunningConsole(dir, "")) {
            console.service.add(new Feature() {
                @Override
                void mount(Mounts on) {
                    threads.add(Thread.currentThread().getName());
                }
            });

            console.stranger().get("/login").is(200);
            console.bearer("admin").get("/api/v1/approvals").is(200);
        }

        assertThat(threads).singleElement().asString().startsWith("console-");
    }
}
