package dev.plangate.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectFilesTest {
    @TempDir
    Path folder;

    private Path project;
    private Path outside;
    private ProjectFiles files;

    @BeforeEach
    void layOut() throws IOException {
        project = Files.createDirectory(folder.resolve("project"));
        outside = Files.createDirectory(folder.resolve("project2"));
        Files.writeString(outside.resolve("kept"), "kept");
        Files.createSymbolicLink(project.resolve("link"), outside);
        Files.createSymbolicLink(project.resolve("dangling"), outside.resolve("new"));
        files = new ProjectFiles(project);
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "../project2/kept", "link/kept", "link/new/file", "dangling", "%s/kept"})
    void nothingOutsideTheProjectIsTouched(String spelling) throws IOException {
        String path = spelling.replace("%s", outside.toString());

        assertThatIOException().isThrownBy(() -> files.list(path));
        assertThatIOException().isThrownBy(() -> files.read(path));
        assertThatIOException().isThrownBy(() -> files.write(path, "changed"));
        assertThatIOException().isThrownBy(() -> files.delete(path));

        assertThat(new ProjectFiles(outside).list(".")).isEqualTo("kept");
        assertThat(outside.resolve("kept")).hasContent("kept");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/b", "../project/a/b", "%s/a/b"})
    void everythingInsideWorks(String spelling) throws IOException {
        String path = spelling.replace("%s", project.toString());

        assertThat(files.write(path, "é")).isEqualTo("Wrote 2 bytes.");
        assertThat(files.read(path)).isEqualTo("é");
        assertThat(files.list("a")).isEqualTo("b");
        files.delete(path);

        assertThat(project.resolve("a")).isEmptyDirectory();
    }

    @Test
    void readsAreBounded() throws IOException {
        files.write("full", "x".repeat(ProjectFiles.MOST_BYTES));
        files.write("over", "x".repeat(ProjectFiles.MOST_BYTES + 1));

        assertThat(files.read("full")).hasSize(ProjectFiles.MOST_BYTES);
        assertThatIOException().isThrownBy(() -> files.read("over")).withMessageContaining("longer than");
    }
}
