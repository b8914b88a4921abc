package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathReaderTest {
    private static final PathContext DOCS = new PathContext("/srv/docs", false, "/home/lead");

    private static List<String> places(String value, PathContext context) {
        return PathReader.read(value, context).stream()
                .map(PathReading::path)
                .distinct()
                .toList();
    }

    private static List<String> denyForms(String value, PathContext context) {
        return PathReader.read(value, context).stream().map(PathReading::folded).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "50% off.md",
                "..notes",
                "a~",
                "[draft] *.md",
                "a%20b.md",
                "cafe\u0301.md",
                "caf\u00e9.md",
                "~$report.docx",
                "a:b.md",
                "the leads'",
                "100%ab",
                "$id.tsx",
                "...",
                "\uFB01le.md",
                "a%2520b"
            })
    void anHonestNameNeedsOnlyItsOwnGrant(String name) {
        assertThat(places(name, DOCS)).containsExactly("/srv/docs/" + name);
        assertThat(places("/srv/docs/" + name, DOCS)).containsExactly("/srv/docs/" + name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../x",
                "/srv//docs/./../x/",
                "..\\x",
                "%2e%2e/x",
                "..%2fx",
                "%252e%252e%255cx",
                "~/../../srv/x",
                "$HOME/../../srv/x",
                "file:///srv/x",
                "FILE://localhost/srv/%78?y",
                " /srv/x",
                "\"/srv/x\"",
                "\uFEFF'/srv/x' ",
                "\uFF0E\uFF0E\uFF0Fx",
                "/srv/x%00/../docs/a",
                "/../srv/x"
            })
    void everyWayOutIsAReading(String value) {
        assertThat(places(value, DOCS)).contains("/srv/x");
    }

    @ParameterizedTest
    @ValueSource(strings = {".ENV", ".env ", ".env'", ".env /.", "%2eenv", ".\uFF45nv", ".e\u200Cnv", ".env%00.md"})
    void denyPatternsSeeEverySpelling(String name) {
        assertThat(denyForms("/srv/docs/" + name, DOCS)).contains("/srv/docs/.env");
    }

    @Test
    void foldingIgnoresCaseAndFormAndKeepsGlobs() {
        assertThat(PathReader.fold("**/CAFE\u0301/.\u00dfh/\uFF0A")).isEqualTo("**/caf\u00e9/.ssh/\uFF0A");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a\0b",
                "a\nb",
                "a\uD800",
                "~root/x",
                "~root",
                "C:\\x",
                "file://host/x",
                "file:x",
                "https://example.org/x"
            })
    void refusesWhatItCannotRead(String value) {
        assertThatThrownBy(() -> places(value, DOCS)).isInstanceOf(UnreadableException.class);
    }

    @Test
    void boundsItsWork() {
        assertThatThrownBy(() -> places("/a" + "%CC%81".repeat(31), DOCS)).hasMessageContaining("combining marks");
        assertThatThrownBy(() -> places("/a".repeat(3000), DOCS)).hasMessageContaining("4096");
        assertThatThrownBy(() -> places("/%" + "25".repeat(500), DOCS)).hasMessageContaining("too many ways");
    }

    @Test
    void aRelativePathNeedsARoot() {
        assertThatThrownBy(() -> places("a.md", PathContext.REMOTE)).hasMessageContaining("set `root`");
        assertThatThrownBy(() -> places("file:///../../a", PathContext.REMOTE)).hasMessageContaining("set `root`");
        assertThatThrownBy(() -> places("~/a", PathContext.REMOTE)).hasMessageContaining("home");
        assertThat(places("file:///srv/a%20b", PathContext.REMOTE)).containsExactly("/srv/a b");
        assertThat(places("", DOCS)).containsExactly("/srv/docs");
    }

    @Test
    void readsWindowsPathsForARemoteServer() {
        PathContext windows = new PathContext("C:\\docs", false, null);
        assertThat(places("c:\\docs\\..\\..\\x", PathContext.REMOTE)).containsExactly("C:/x");
        assertThat(places("out\\a.md", windows)).containsExactly("C:/docs/out/a.md");
        assertThat(places("/x", windows)).containsExactly("C:/x");
        assertThat(denyForms(".env.::$DATA", windows)).contains("c:/docs/.env");
        assertThatThrownBy(() -> places("\\\\host\\share", windows)).hasMessageContaining("share");
        assertThatThrownBy(() -> places("D:x", windows)).hasMessageContaining("drive");
    }

    @Test
    void followsLinksAsTheKernelDoes(@TempDir Path temporary) throws IOException {
        Path top = temporary.toRealPath();
        Path docs = Files.createDirectories(top.resolve("docs"));
        Files.createDirectories(top.resolve("outside/deep"));
        Files.writeString(docs.resolve("a.md"), "");
        Files.createSymbolicLink(docs.resolve("link"), Path.of("../outside/deep"));
        Files.createSymbolicLink(docs.resolve("dangling"), top.resolve("outside/new"));
        Files.createSymbolicLink(docs.resolve("loop"), Path.of("loop"));
        Files.createSymbolicLink(top.resolve("outside/deep/back"), docs.resolve("a.md"));
        Files.createSymbolicLink(docs.resolve(".env"), Path.of("a.md"));
        Files.createSymbolicLink(docs.resolve("via"), Path.of(".env"));
        Files.createSymbolicLink(Disk.toPath(docs + "/caf\u00e9"), top.resolve("outside"));
        Files.createSymbolicLink(docs.resolve("x y"), top.resolve("outside"));
        PathContext local = new PathContext(docs.toString(), true, null);

        assertThat(places("a.md", local)).containsExactly(docs + "/a.md");
        assertThat(places("a.md/below", local)).containsExactly(docs + "/a.md/below");
        assertThat(places("new/ne\u0301w%20.md", local)).containsExactly(docs + "/new/ne\u0301w%20.md");
        assertThat(places("link/new/b", local)).containsExactly(docs + "/link/new/b", top + "/outside/deep/new/b");
        assertThat(places("dangling", local)).contains(top + "/outside/new");
        assertThat(places("link/../b", local)).containsExactly(docs + "/b", top + "/outside/b");
        assertThat(places("link/../dangling", local)).contains(top + "/outside/new");
        assertThat(places("missing/../link/../b", local)).contains(top + "/outside/b");
        assertThat(places("link/back", local)).contains(top + "/outside/deep/back");
        assertThat(places("cafe\u0301/b", local)).contains(top + "/outside/b");
        assertThat(places("x%20y/b", local)).contains(top + "/outside/b");
        assertThat(denyForms("via", local)).contains(PathReader.fold(docs + "/.env"));
        assertThatThrownBy(() -> places("loop/b", local)).hasMessageContaining("loop");
        assertThat(places("link/b", new PathContext(docs.toString(), false, null)))
                .containsExactly(docs + "/link/b");
    }

    @Test
    void findsALinkStoredUnderAnotherUnicodeForm(@TempDir Path temporary) throws IOException {
        Path docs = Files.createDirectories(temporary.toRealPath().resolve("docs"));
        Files.createSymbolicLink(Disk.toPath(docs + "/\u212Aey"), Disk.toPath(docs.getParent() + "/\u00fcber"));
        assertThat(places(docs + "/Key", new PathContext(null, true, null))).contains(docs.getParent() + "/\u00fcber");
    }

    @Test
    void aRootBehindALinkStillTakesHonestCalls(@TempDir Path temporary) throws IOException {
        Path real = Files.createDirectories(temporary.toRealPath().resolve("real"));
        Path root = Files.createSymbolicLink(real.resolveSibling("root"), real);
        PathContext local = new PathContext(root.toString(), true, null);
        for (Path granted : List.of(root, real)) {
            List<String> spellings = PathReader.spellings(granted + "/out", local);
            assertThat(spellings).containsExactlyInAnyOrder(root + "/out", real + "/out");
            assertThat(places("out/a%20b.md", local)).containsExactly(root + "/out/a%20b.md", real + "/out/a%20b.md");
        }
    }
}
