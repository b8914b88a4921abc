package dev.plangate.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plangate.config.SandboxSettings;
import dev.plangate.config.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real boxes. Each fixture that forks or allocates stops by itself at a fixed count. */
class BoxTest {
    private static final long MIB = 1 << 20;
    private static Bubblewrap bubblewrap;

    @TempDir
    Path folder;

    @BeforeAll
    static void find() throws SandboxException {
        try {
            bubblewrap = Bubblewrap.find(System.getenv());
        } catch (SandboxException e) {
            if (System.getenv("CI") != null) {
                throw e;
            }
            abort(e.getMessage());
        }
    }

    @Test
    void onlyListedFoldersAreThereAndOnlyWritableOnesChange() throws IOException {
        save("docs/a", "docs/out/b", "private/c");

        String said = run(shell("cat docs/a private/c; echo new >docs/out/b; echo new >docs/a; ls; id -u")
                .read(List.of(folder.resolve("docs")))
                .write(List.of(folder.resolve("docs/out"))));

        assertThat(said).contains("text of docs/a", "Read-only").doesNotContain("text of private/c");
        assertThat(said.lines()).contains("docs").doesNotContain("private", "0");
        assertThat(folder.resolve("docs/out/b")).hasContent("new");
        assertThat(folder.resolve("docs/a")).hasContent("text of docs/a");
    }

    @Test
    void variablesArriveUnchangedAndAreOnNoCommandLine() throws IOException {
        Box box = new Box(List.of("env"), folder).environment(Map.of("-odd name", "a 'secret' ${HOME} \\n"));

        assertThat(bubblewrap.prepare(box).command().toString()).doesNotContain("secret");
        assertThat(run(box).lines().filter(line -> !line.startsWith("PATH=")))
                .containsExactlyInAnyOrder("HOME=/tmp", "-odd name=a 'secret' ${HOME} \\n");
    }

    @Test
    void hiddenFilesStayHiddenWhenReplacedAndCannotBeSuppliedFromInside() throws IOException {
        save("a/conf/plangate.yaml", "a/conf/notes", "state/key", "next");
        Path configuration = folder.resolve("a/conf/plangate.yaml");
        Box box = shell("echo; read go; cat a/conf/* state/*; mv a b; mv state s; touch a/conf/later state/x a/made")
                .write(List.of(folder))
                .hide(List.of(configuration, folder.resolve("state"), folder.resolve("a/conf/later")));
        Process process = Bubblewrap.start(bubblewrap.prepare(box).redirectErrorStream(true));
        assertThat(process.getInputStream().read()).isEqualTo('\n');
        Files.move(folder.resolve("next"), configuration, StandardCopyOption.ATOMIC_MOVE);

        assertThat(finish(process).lines().filter(line -> line.startsWith("text of")))
                .containsExactly("text of a/conf/notes");
        assertThat(folder.resolve("a/made")).exists();
        assertThat(Stream.of("b", "s", "a/conf/later", "state/x"))
                .noneMatch(name -> Files.exists(folder.resolve(name)));
    }

    @Test
    void aSymlinkThatTheBoxCouldHaveLeftIsNotFollowed() throws IOException {
        save("out/a", "private/key.sh");
        Path link = Files.createSymbolicLink(folder.resolve("out/link"), folder.resolve("private"));
        List<Path> out = List.of(folder.resolve("out"));

        assertThatThrownBy(() -> run(shell("true").write(out).read(List.of(link))))
                .hasMessageContaining("symlink in a writable folder");
        Box box = new Box(List.of("cat", "out/link/key.sh"), folder);
        assertThat(run(box)).contains("text of");
        assertThat(run(box.write(out))).contains("No such file");
    }

    @Test
    void aReadOnlyPlaceInAWritableFolderCannotBeSwapped() throws IOException {
        save("repo/git/hooks/run");

        run(shell("cd repo; mv git old; mkdir -p git/hooks; echo new >git/hooks/run; echo new >git/index")
                .write(List.of(folder.resolve("repo")))
                .read(List.of(folder.resolve("repo/git/hooks"))));

        assertThat(folder.resolve("repo/git/hooks/run")).hasContent("text of repo/git/hooks/run");
        assertThat(folder.resolve("repo/git/index")).hasContent("new");
    }

    @Test
    void theMachinesOwnFoldersUnderUsrAreEmptyUnlessListed() throws IOException {
        Path sources = Path.of("/usr/src");
        assumeTrue(Files.isDirectory(sources));
        String type = "stat -f -c %T /usr/src; ls -A /usr/src";

        assertThat(run(shell(type))).isEqualTo("tmpfs\n");
        assertThat(run(shell(type).read(List.of(sources)))).doesNotContain("tmpfs");
    }

    @Test
    void aServerHasANameALocalhostAndUtf8() throws IOException {
        String script = "id -un; id -gn; getent passwd | cut -d: -f6; getent hosts sandbox; locale charmap";
        Transport.Stdio server = new Transport.Stdio("sh", List.of("-c", script), Map.of(), folder);
        SandboxSettings plain = new SandboxSettings(List.of(), List.of(), Set.of(), "/home/$x", 64 * MIB, 16, 7, 8);

        assertThat(run(ServerBox.of(server, plain)))
                .isEqualToNormalizingWhitespace("sandbox sandbox /home/$x 127.0.0.1 localhost sandbox UTF-8");
    }

    @Test
    void aShimAndAVirtualEnvironmentsLauncherFindWhatTheyRun() throws IOException {
        save("env/pyvenv.cfg", "env/credentials", "tools/versions/1/a", "tools/credentials");
        program("env/bin/python", "cat env/pyvenv.cfg env/credentials");
        program("env/bin/server", "exec env/bin/python");
        program("tools/shims/server", "cat tools/versions/1/a tools/credentials");

        assertThat(run(new Box(List.of("env/bin/server"), folder)))
                .contains("text of env/pyvenv.cfg", "credentials: No such file");
        assertThat(run(new Box(List.of("tools/shims/server"), folder)))
                .contains("text of tools/versions/1/a", "credentials: No such file");
    }

    @Test
    void theKernelStopsForksAndAllocations() throws IOException {
        String forks = "my $n = 0; for (1..40) { my $p = fork // last; $p or sleep 5, exit; $n++ } print $n";
        String allocates = "$|=1; my @held; for (1..16) { push @held, 'x' x (8 << 20); print '.' }";

        assertThat(Integer.parseInt(run(perl(forks).limits(256 * MIB, 16)))).isBetween(8, 15);
        assertThat(run(perl(forks))).isEqualTo("40");
        assertThat(run(perl(allocates).limits(64 * MIB, 16))).contains("Out of memory");
        assertThat(run(perl(allocates))).isEqualTo(".".repeat(16));
        assertThat(run(shell("head -c 20M /dev/zero >/tmp/a").limits(16 * MIB, 16)))
                .contains("No space");
    }

    @Test
    void javaStartsInASmallBox() throws IOException {
        String java = System.getProperty("java.home") + "/bin/java";
        Transport.Stdio server = new Transport.Stdio(java, List.of("--version"), Map.of(), folder);
        SandboxSettings small = new SandboxSettings(List.of(), List.of(), Set.of(), "/home/x", 256 * MIB, 256, 1, 1);

        assertThat(run(ServerBox.of(server, small)))
                .contains("Runtime Environment")
                .doesNotContain("insufficient");
    }

    @Test
    void aFolderThatItsUserCannotWriteIsNamedBeforeTheStart() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-xr-xr-x"));
        Transport.Stdio server = new Transport.Stdio("true", List.of(), Map.of(), folder);
        SandboxSettings writing = new SandboxSettings(List.of(), List.of(folder), Set.of(), "/tmp", 64 * MIB, 8, 1, 1);

        assertThatThrownBy(() -> ServerBox.check(bubblewrap, server, writing))
                .hasMessageContaining("cannot write " + folder);
    }

    @Test
    void processesThatAreTooLargeTogetherAreKilled() throws Exception {
        Box box = perl("fork; fork; my $n = 24 << 20; my $held = 'x' x $n; sleep 60")
                .limits(80 * MIB, 16);
        Process process = Bubblewrap.start(bubblewrap.prepare(box));
        CompletableFuture<String> why = new CompletableFuture<>();
        try {
            Watchdog.watch(process, 80 * MIB, why::complete);

            assertThat(why.get(50, TimeUnit.SECONDS)).contains("over the sandbox's memory of 80 MiB");
            assertThat(process.waitFor()).isNotZero();
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void whereThereIsNoSandboxTheErrorSaysWhy() throws IOException {
        Map<String, String> environment = Map.of("PATH", folder.toString());
        assertThatThrownBy(() -> Bubblewrap.find(environment)).hasMessageContaining("install the package bubblewrap");

        Files.writeString(folder.resolve("bwrap"), "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1");
        Files.setPosixFilePermissions(folder.resolve("bwrap"), PosixFilePermissions.fromString("rwxr-xr-x"));
        assertThatThrownBy(() -> Bubblewrap.find(environment))
                .hasMessageContainingAll("No permissions", "user namespaces");
    }

    private Box shell(String script) {
        return new Box(List.of("sh", "-c", script), folder);
    }

    private Box perl(String script) {
        return new Box(List.of("perl", "-e", script), folder);
    }

    private void save(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(folder.resolve(name).resolveSibling(".").normalize());
            Files.writeString(folder.resolve(name), "text of " + name + "\n");
        }
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : bubblewrap.leavesRoot() ? all.toList() : List.<Path>of()) {
                Files.setAttribute(path, "unix:uid", User.NOBODY.uid());
                Files.setAttribute(path, "unix:gid", User.NOBODY.gid());
            }
        }
    }

    private void program(String name, String script) throws IOException {
        save(name);
        Files.writeString(folder.resolve(name), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(folder.resolve(name), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static String run(Box box) throws IOException {
        return finish(Bubblewrap.start(bubblewrap.prepare(box).redirectErrorStream(true)));
    }

    private static String finish(Process process) throws IOException {
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}
