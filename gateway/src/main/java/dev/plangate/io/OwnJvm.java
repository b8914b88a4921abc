package dev.plangate.io;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Command lines that run another main class of this program, on this process's own runtime and class path. */
public final class OwnJvm {
    private static final List<String> FOR_A_SHORT_LIFE =
            List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");

    private OwnJvm() {}

    public static String program() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** It works from any folder. */
    public static List<String> command(Class<?> main, List<String> options, String... arguments) {
        List<String> words = new ArrayList<>(List.of(program()));
        words.addAll(FOR_A_SHORT_LIFE);
        words.addAll(options);
        words.addAll(List.of("-cp", classPath(), main.getName()));
        words.addAll(List.of(arguments));
        return words;
    }

    private static String classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> located(new File(entry)))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** As the JVM finds it. A sandbox may lack the folders that a {@code ..} passes through. */
    private static String located(File entry) {
        try {
            return entry.getCanonicalPath();
        } catch (IOException e) {
            return entry.getAbsolutePath();
        }
    }
}
