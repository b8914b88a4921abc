package dev.plangate.sandbox;

import dev.plangate.config.SandboxSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one box runs and what it has. It begins with the system's and the command's own files, read-only, an empty
 * {@code /tmp}, no network, and only {@code PATH} and {@code HOME} in its environment. Paths are absolute.
 */
public final class Box {
    public static final long DEFAULT_MEMORY = SandboxSettings.DEFAULT_MEMORY;
    public static final int DEFAULT_PROCESSES = SandboxSettings.DEFAULT_PROCESSES;

    private static final List<Path> OF_THE_KERNEL = List.of(Path.of("/proc"), Path.of("/sys"), Path.of("/dev"));

    private final List<String> command;
    private final Path cwd;
    private final List<List<String>> otherCommands = new ArrayList<>();
    private final List<Path> read = new ArrayList<>();
    private final List<Path> write = new ArrayList<>();
    private final List<Path> hidden = new ArrayList<>();
    private final Map<Path, Mount> placed = new LinkedHashMap<>();
    private final Map<Path, Mount> madeUp = new LinkedHashMap<>();
    private final Map<String, String> environment = new TreeMap<>(Map.of("HOME", "/tmp"));
    private final List<String> options = new ArrayList<>();
    private final List<String> wrapper = new ArrayList<>();
    private Path home = Path.of("/tmp");
    private long memory = DEFAULT_MEMORY;
    private int processes = DEFAULT_PROCESSES;
    private User user = User.NOBODY;

    public Box(List<String> command, Path cwd) {
        this.command = List.copyOf(command);
        this.cwd = cwd;
    }

    public Box read(Collection<Path> paths) {
        read.addAll(paths);
        return this;
    }

    Box write(Collection<Path> paths) {
        write.addAll(paths);
        return this;
    }

    /** These stay out of sight and cannot be replaced, whatever else is shown. They need not exist yet. */
    public Box hide(Collection<Path> paths) {
        hidden.addAll(paths);
        return this;
    }

    /** An empty, writable folder in memory. */
    public Box scratch(Path place) {
        placed.put(place, new Mount.Scratch());
        return this;
    }

    /** Sets {@code HOME}, and makes it an empty, writable folder unless it is shown. */
    Box home(String folder) {
        environment.put("HOME", folder);
        home = folder.startsWith("/") ? Path.of(folder) : home;
        return this;
    }

    /** Makes up a short file of {@code /etc}, unless the real one is shown. A box can have seven. */
    public Box etc(String name, String... lines) {
        madeUp.put(Path.of("/etc", name), new Mount.Text(String.join("\n", lines)));
        return this;
    }

    /** Shows a file, folder or socket under another path. {@link #hide} does not look inside it. */
    Box place(Path source, Path place, boolean writable) {
        placed.put(place, new Mount.Bind(source, writable));
        return this;
    }

    /** Shows the files of a further command, for a box whose own command starts that one. */
    public Box alsoRunning(List<String> other) {
        otherCommands.add(List.copyOf(other));
        return this;
    }

    public Box environment(Map<String, String> variables) {
        environment.putAll(variables);
        return this;
    }

    /** Threads count as processes. */
    public Box limits(long memoryBytes, int processes) {
        this.memory = memoryBytes;
        this.processes = processes;
        return this;
    }

    /** Whom the box runs as when the gateway is root. */
    Box user(User user) {
        this.user = user;
        return this;
    }

    /** Further options for bubblewrap, after the stock ones. */
    public Box options(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    /** A system program that runs first, inside the limits, and is given the rest of the command line to execute. */
    Box through(List<String> program) {
        wrapper.addAll(program);
        return this;
    }

    /** Looks at the disk as it is now. */
    Layout layOut(String searchPath) throws IOException {
        Mounts mounts = new Mounts();
        mounts.put(Path.of("/tmp"), new Mount.Scratch());
        mounts.put(Path.of("/dev/shm"), new Mount.Scratch());
        placed.forEach(mounts::put);
        List<Way> secrets = ways(hidden);
        List<Path> writable = ways(write).stream().map(Way::real).toList();
        for (Path folder : read) {
            mounts.show(listed(folder, writable, secrets), false);
        }
        for (Path folder : write) {
            mounts.show(listed(folder, writable, secrets), true);
        }
        // Otherwise a read-only place in a writable folder could be moved away with its parent, and made anew.
        ways(read).forEach(way -> mounts.pinFoldersAbove(way.real()));
        madeUp.forEach(mounts::putUnlessShown);
        SystemFiles.leftOut().forEach(folder -> mounts.putUnlessShown(folder, new Mount.Sealed()));
        CommandFiles files = new CommandFiles(environment.getOrDefault("PATH", searchPath), writable);
        List<String> located = new ArrayList<>(command);
        located.set(0, files.add(command, cwd).toString());
        for (List<String> other : otherCommands) {
            files.add(other, cwd);
        }
        for (Way way : ways(SystemFiles.list())) {
            mounts.need(way);
        }
        for (Way way : ways(files.files())) {
            mounts.need(way);
        }
        mounts.scratchUnlessShown(Way.to(home));
        mounts.hide(secrets);
        Map<String, String> variables = new TreeMap<>(environment);
        variables.putIfAbsent("PATH", files.path());
        return new Layout(
                mounts, Way.to(cwd).real(), wrapper, located, variables, options, memory, processes, user, writable);
    }

    private static Way listed(Path path, List<Path> writable, List<Way> secrets) throws IOException {
        Way way = Way.to(path);
        if (!Files.exists(way.real())) {
            throw new SandboxException(path + " does not exist; create it, or take it off the sandbox's list");
        }
        if (way.real().getParent() == null || OF_THE_KERNEL.contains(way.real())) {
            throw new SandboxException(path + " cannot be shown whole; list the folders that are needed");
        }
        if (way.real().startsWith("/proc")) {
            throw new SandboxException(path + " would show other processes; a box has a /proc of its own");
        }
        if (way.hasLinkIn(writable)) {
            throw new SandboxException(path + " passes through a symlink in a writable folder, which could be pointed"
                    + " anywhere; list " + way.real() + " instead, if that is what you mean");
        }
        if (secrets.stream().anyMatch(secret -> way.real().startsWith(secret.real()))) {
            throw new SandboxException(path + " is among the gateway's own files, which no sandbox shows");
        }
        return way;
    }

    private static List<Way> ways(Collection<Path> paths) throws IOException {
        List<Way> ways = new ArrayList<>();
        for (Path path : paths) {
            ways.add(Way.to(path));
        }
        return ways;
    }
}
