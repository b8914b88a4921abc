package dev.plangate.config;

import java.nio.file.Path;

/** The embedded store. Its folder may not exist yet. */
public record StoreSettings(Path dir) {}
