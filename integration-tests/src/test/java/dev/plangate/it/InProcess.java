package dev.plangate.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.cli.Main;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Commands run in the test's own JVM, which saves each a start. */
public final class InProcess {
    private InProcess() {}

    public static Program.Result plangate(Path configuration, Map<String, String> environment, Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String[] arguments = Stream.concat(Stream.of("-c", configuration), Stream.of(words))
                .map(String::valueOf)
                .toArray(String[]::new);
        int exit = Main.run(arguments, environment, out, err);
        return new Program.Result(exit, out.toString(UTF_8), err.toString(UTF_8));
    }
}
