package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.it.Gateway;
import dev.plangate.it.Patience;
import dev.plangate.it.Scrape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a gateway holds for requests, as its metrics and the kernel tell it. */
final class Gauges {
    static final String BUFFERED = "plangate_buffered_bytes";
    static final String IN_FLIGHT = "plangate_posts_in_flight";

    private Gauges() {}

    static double read(Gateway gateway, String name) {
        return Scrape.of(gateway).value(name);
    }

    static void awaitAtLeast(Gateway gateway, String name, long least) {
        Patience.until(() -> read(gateway, name), value -> value >= least);
    }

    static void awaitNothingHeld(Gateway gateway) {
        Patience.eventually(() -> {
            Scrape now = Scrape.of(gateway);
            assertThat(now.value(IN_FLIGHT)).as(IN_FLIGHT).isZero();
            assertThat(now.value(BUFFERED)).as(BUFFERED).isZero();
        });
    }

    /** Linux only. */
    static long sockets(Gateway gateway) throws IOException {
        try (Stream<Path> descriptors =
                Files.list(Path.of("/proc", Long.toString(gateway.handle().pid()), "fd"))) {
            return descriptors.filter(Gauges::isSocket).count();
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
