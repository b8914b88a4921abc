package dev.plangate.config;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a command finds the running gateway's console. Reading it takes no secret.
 *
 * @param certificate set when the listener speaks TLS; the file may not be on this machine
 */
public record ConsoleLocation(
        ListenAddress listener,
        @Nullable URI publicUrl,
        @Nullable Path certificate) {}
