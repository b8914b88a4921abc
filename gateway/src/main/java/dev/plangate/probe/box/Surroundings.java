package dev.plangate.probe.box;

import dev.plangate.document.BadInputException;
import dev.plangate.sandbox.CommandFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a command finds around it in the sandbox. Each folder that it names is an empty scratch folder under the same
 * path, so the command line stays as it is and the real folder is never there.
 *
 * @param scratch writable and in memory; fixtures go in the first
 * @param readable the server's own files, beyond the program and packages that every sandbox shows
 * @param secrets what would be among those, and looks like a credential
 */
public record Surroundings(List<Path> scratch, List<Path> readable, List<Path> secrets) {
    static final Path HOME = Path.of("/home/probe");

    private static final Path TMP = Path.of("/tmp");
    private static final List<String> SYSTEM =
            List.of("/usr", "/bin", "/sbin", "/lib", "/lib64", "/proc", "/sys", "/dev");

    /** {@code values} are further words that may name folders, such as those of the environment. */
    static Surroundings of(List<String> command, List<String> values, Path cwd, Path home, List<Path> alsoReadable)
            throws IOException {
        Set<Path> named = new LinkedHashSet<>();
        Set<Path> readable = new LinkedHashSet<>(alsoReadable);
        List<Path> scripts = new ArrayList<>();
        if (command.get(0).contains("/")
                && Files.isRegularFile(cwd.resolve(command.get(0)))
                && isCode(cwd.resolve(command.get(0)).toRealPath())) {
            scripts.add(cwd.resolve(command.get(0)).toRealPath());
        }
        for (int i = 1; i < command.size(); i++) {
            String word = command.get(i);
            Path path = pathIn(word.startsWith("-") ? word.substring(word.indexOf('=') + 1) : word, cwd);
            Path module = cwd.resolve(command.get(i - 1).equals("-m") ? word.split("\\.", -1)[0] : word);
            if (CommandFiles.takesClassPath(command.get(i - 1)) || word.isEmpty()) {
                continue;
            }
            if (command.get(i - 1).equals("-m")) {
                Stream.of(module, Path.of(module + ".py")).filter(Files::exists).forEach(readable::add);
            } else if (i == 1 && command.get(0).endsWith("node") && Files.isRegularFile(path.resolve("package.json"))) {
                scripts.add(path.toRealPath().resolve("package.json"));
            } else if (Files.isRegularFile(path)) {
                readable.add(path);
                if (isCode(path)) {
                    scripts.add(path.toRealPath());
                }
            } else {
                addFolder(word, path, named);
            }
        }
        values.stream()
                .filter(value -> value.startsWith("/"))
                .forEach(value -> addFolder(value, pathIn(value, cwd), named));
        named.removeAll(alsoReadable);
        for (Path script : scripts) {
            readable.addAll(Neighbours.of(script, named, home));
        }
        Set<Path> scratch = new LinkedHashSet<>(named);
        scratch.add(TMP);
        if (cwd.getParent() != null && !isSystem(cwd) && readable.stream().noneMatch(cwd::startsWith)) {
            scratch.add(cwd);
        }
        scratch.add(HOME);
        readable.removeAll(named);
        List<Path> secrets = secretsAmong(readable, alsoReadable, scripts, named);
        readable.removeIf(path -> secrets.stream().anyMatch(path::startsWith));
        return new Surroundings(List.copyOf(scratch), List.copyOf(readable), secrets);
    }

    /** Not what was {@code asked} for, what holds a script, or a folder that is scratch anyway. */
    private static List<Path> secretsAmong(Set<Path> readable, List<Path> asked, List<Path> scripts, Set<Path> named)
            throws IOException {
        Set<Path> found = new LinkedHashSet<>();
        for (Path place : readable) {
            if (!asked.contains(place)) {
                found.addAll(Secrets.in(place));
            }
        }
        return found.stream()
                .filter(secret ->
                        Stream.concat(asked.stream(), scripts.stream()).noneMatch(path -> path.startsWith(secret)))
                .filter(secret -> asked.stream().noneMatch(secret::startsWith))
                .filter(secret -> !named.contains(secret))
                .toList();
    }

    private static Path pathIn(String word, Path cwd) {
        return (word.equals("~") || word.startsWith("~/") ? Path.of(HOME + word.substring(1)) : cwd.resolve(word))
                .normalize();
    }

    /** A path that does not exist is a file to be made if it has an extension, and else a folder. */
    private static void addFolder(String word, Path path, Set<Path> named) {
        boolean exists = Files.isDirectory(path);
        boolean spelledAsPath = Stream.of("/", "./", "../", "~/")
                .anyMatch(start -> word.startsWith(start) || word.contains("=" + start));
        if (path.getParent() == null || (!exists && (!spelledAsPath || Files.exists(path)))) {
            return;
        }
        Path folder = exists || !path.getFileName().toString().contains(".") ? path : path.getParent();
        if (exists && SYSTEM.contains(folder.toString())) {
            throw new BadInputException(folder + " holds the system's own files, so no scratch folder can stand in for"
                    + " it; give the server another folder");
        }
        if (folder.getParent() != null && (exists || !isSystem(folder))) {
            named.add(folder);
        }
    }

    private static boolean isCode(Path file) {
        return CommandFiles.isCode(file.toString());
    }

    private static boolean isSystem(Path path) {
        return SYSTEM.stream().anyMatch(path::startsWith);
    }
}
