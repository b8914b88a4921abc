package dev.plangate.bench;

import dev.plangate.config.ConfigurationSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;

/**
 * Runs a gateway for each configuration that it is given, all in one process, so that they share the JIT's work. It
 * prints each one's address, and lasts as long as its standard input.
 */
public final class Twins {
    private Twins() {}

    public static void main(String[] files) throws IOException {
        for (String file : files) {
            var configuration = new ConfigurationSource(Path.of(file), System.getenv()).read();
            var gateway = dev.plangate.app.Gateway.start(configuration, System.getenv(), Clock.systemUTC());
            System.out.println(gateway.mcpUrl());
            gateway.announced();
        }
        System.in.readAllBytes();
        System.exit(0);
    }
}
