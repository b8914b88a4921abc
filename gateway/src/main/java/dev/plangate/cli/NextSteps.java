package dev.plangate.cli;

import dev.plangate.host.StarterConfiguration;
import dev.plangate.host.StarterFiles;
import java.nio.file.Path;

/** What {@code init} and {@code import} tell a person to do with the files that they wrote. */
final class NextSteps {
    private NextSteps() {}

    /** @param hostStep how to point the host at the gateway, ending in a line break */
    static String after(Path file, StarterConfiguration starter, StarterFiles files, String hostStep) {
        String option = file.equals(Invocation.DEFAULT_CONFIGURATION) ? "" : " -c " + shellWord(file);
        return """
                1. Start the gateway:
                     plangate serve%s

                2. %s
                3. Answer the calls that wait for you, at http://%s with the key in %s, or with:
                     PLANGATE_KEY=$(cat %s) plangate approvals watch%s
                """.formatted(
                option, hostStep, starter.console(), files.adminKeyFile(), shellWord(files.adminKeyFile()), option);
    }

    static String shellWord(Path path) {
        String text = path.toString();
        return text.chars().allMatch(c -> Character.isLetterOrDigit(c) || "./_-".indexOf(c) >= 0)
                ? text
                : "'" + text.replace("'", "'\\''") + "'";
    }
}
