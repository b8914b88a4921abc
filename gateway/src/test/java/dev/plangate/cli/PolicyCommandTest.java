package dev.plangate.cli;

import static dev.plangate.cli.CommandResult.plangate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class PolicyCommandTest {
    @TempDir
    Path folder;

    @Test
    void exportsTheSourcesAndMayBeRepeated() throws IOException {
        Path source = Path.of(System.getProperty("plangate.root"), "policy/src/main/rego/plangate");

        plangate("policy", "export", folder.resolve("rego")).succeeded();
        JsonNode files = plangate("policy", "export", folder.resolve("rego"), "--json")
                .json()
                .get("files");

        assertThat(files).hasSize(source.toFile().list((parent, name) -> name.endsWith(".rego")).length);
        assertThat(folder.resolve("rego/plangate/decision.rego"))
                .hasSameTextualContentAs(source.resolve("decision.rego"));
    }

    @Test
    void keepsAnEditedFile() throws IOException {
        Path edited = folder.resolve("plangate/decision.rego");
        PrivateFiles.create(edited, "package mine");

        plangate("policy", "export", folder).isBadInput("already exists with other rules");

        assertThat(edited).hasContent("package mine");
        assertThat(folder.resolve("plangate").toFile().list()).hasSize(1);
    }
}
