package dev.plangate.probe.box;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The stdio server to probe. Paths are absolute.
 *
 * @param variables its whole environment, beyond what the sandbox sets
 * @param readable further files that it needs
 * @param hidden files that it must not see, wherever they lie
 * @param tools those to call; empty for all
 * @param timeout the longest wait for one call
 */
public record Subject(
        List<String> command,
        Path cwd,
        Map<String, String> variables,
        List<Path> readable,
        List<Path> hidden,
        List<String> tools,
        Duration timeout) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
}
