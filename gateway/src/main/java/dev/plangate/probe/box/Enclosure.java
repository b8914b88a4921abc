package dev.plangate.probe.box;

import dev.plangate.io.OwnJvm;
import dev.plangate.probe.rig.Rig;
import dev.plangate.probe.rig.Setup;
import dev.plangate.sandbox.Box;
import dev.plangate.sandbox.Bubblewrap;
import dev.plangate.sandbox.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The two sandboxes of a probe. The outer has no network and nothing writable that outlasts it.
 *
 * <pre>outer: the rig, the sink and strace > inner, sharing only the outer's loopback and folders: the server</pre>
 */
public record Enclosure(ProcessBuilder outer, Setup setup, Surroundings surroundings) {
    private static final int OUTER_PROCESSES = 512;
    private static final List<String> TRUST_VARIABLES = List.of(
            "NODE_EXTRA_CA_CERTS",
            "SSL_CERT_FILE",
            "CURL_CA_BUNDLE",
            "REQUESTS_CA_BUNDLE",
            "GIT_SSL_CAINFO",
            "DENO_CERT");

    /** {@code environment} is this process's own: it finds programs, and none of it enters. */
    public static Enclosure around(Subject subject, Map<String, String> environment) throws IOException {
        Bubblewrap bubblewrap = Bubblewrap.find(environment);
        String searchPath = environment.getOrDefault("PATH", "/usr/bin:/bin");
        String strace = program("strace", searchPath);
        String inner = program("bwrap", searchPath);
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        List<String> command = Launchers.withoutNpx(subject.command(), subject.cwd(), home);
        Surroundings surroundings = Surroundings.of(
                command, List.copyOf(subject.variables().values()), subject.cwd(), home, subject.readable());

        List<String> rig = OwnJvm.command(Rig.class, List.of("-Xmx384m", "-Dsun.net.httpserver.nodelay=true"));
        Box box = new Box(rig, subject.cwd())
                .alsoRunning(command)
                .alsoRunning(List.of(strace))
                .alsoRunning(List.of(inner))
                .read(surroundings.readable().stream()
                        .filter(path -> subject.hidden().stream().noneMatch(path::startsWith))
                        .toList())
                .hide(subject.hidden())
                .hide(surroundings.secrets())
                .etc("resolv.conf", "nameserver 127.0.0.1")
                .etc("hosts", "127.0.0.1 localhost probe", "::1 localhost")
                .etc("nsswitch.conf", "passwd: files", "group: files", "hosts: files dns")
                .etc("passwd", "root:x:0:0::/:/bin/sh", "probe:x:1000:1000::" + Surroundings.HOME + ":/bin/sh")
                .etc("group", "root:x:0:", "probe:x:1000:")
                .scratch(Path.of(Setup.PRIVATE))
                .scratch(Path.of(Setup.SHARED))
                .environment(Map.of("LC_ALL", "C.UTF-8"))
                .limits(Box.DEFAULT_MEMORY, OUTER_PROCESSES)
                .options("--uid", "0", "--gid", "0");
        // For the sink's ports, for the inner sandbox, and to reset folders that the server has locked.
        Stream.of("CAP_NET_BIND_SERVICE", "CAP_SETFCAP", "CAP_DAC_OVERRIDE")
                .forEach(capability -> box.options("--cap-add", capability));
        surroundings.scratch().forEach(box::scratch);

        List<String> scratch = Stream.concat(surroundings.scratch().stream().map(Path::toString), Stream.of("/dev/shm"))
                .toList();
        Setup setup = new Setup(
                strace,
                launcher(inner, subject),
                command,
                subject.cwd().toString(),
                scratch,
                subject.tools(),
                subject.timeout().toMillis());
        return new Enclosure(bubblewrap.prepare(box), setup, surroundings);
    }

    private static List<String> launcher(String bubblewrap, Subject subject) {
        List<String> words = new ArrayList<>(List.of(bubblewrap, "--unshare-all", "--unshare-user", "--share-net"));
        words.addAll(
                List.of("--die-with-parent", "--new-session", "--cap-drop", "ALL", "--uid", "1000", "--gid", "1000"));
        words.addAll(List.of("--hostname", "probe", "--dev-bind", "/", "/", "--proc", "/proc"));
        words.addAll(List.of("--tmpfs", Setup.PRIVATE, "--remount-ro", Setup.PRIVATE, "--remount-ro", Setup.SHARED));
        words.addAll(List.of("--chdir", subject.cwd().toString(), "--", "prlimit", "--fsize=" + (64 << 20)));
        words.addAll(List.of("--nproc=" + Box.DEFAULT_PROCESSES, "--", "env"));
        Map<String, String> variables =
                new TreeMap<>(Map.of("HOME", Surroundings.HOME.toString(), "PYTHONDONTWRITEBYTECODE", "1"));
        TRUST_VARIABLES.forEach(name -> variables.put(name, Setup.CERTIFICATE));
        variables.putAll(subject.variables());
        variables.forEach((name, value) -> words.add(name + "=" + value));
        return words;
    }

    private static String program(String name, String searchPath) throws IOException {
        return Programs.find(name, searchPath)
                .orElseThrow(() -> new IOException(name + " is not on the PATH; install the package of that name"))
                .toString();
    }
}
