package dev.plangate.config;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Where a command finds the running gateway's console. Reading it takes no secret. */
public record ConsoleLocation(
        ListenAddress listener, @Nullable URI publicUrl) {}
