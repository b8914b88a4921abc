package dev.plangate.config;

import java.nio.file.Path;

/** Where the signing key is. One that the configuration names must exist; the default one is made when needed. */
public record SigningKeyFile(Path path, boolean isConfigured) {}
