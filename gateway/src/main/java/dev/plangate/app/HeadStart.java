package dev.plangate.app;

import dev.plangate.facts.ProtectedTargets;
import dev.plangate.io.EventLoops;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Most of a start is loading libraries. Those that every gateway needs are loaded while its configuration is read. */
public final class HeadStart {
    private HeadStart() {}

    public static <T> T during(Supplier<T> reading) {
        // First and alone, since SLF4J gives a stand-in to any thread that asks for a logger while it is being set up.
        LoggerFactory.getILoggerFactory();
        CompletableFuture<Void> loaded = CompletableFuture.runAsync(HeadStart::loadLibraries);
        T read = reading.get();
        loaded.join();
        return read;
    }

    private static void loadLibraries() {
        EventLoops.loadTransport();
        ProtectedTargets.of(List.of(), List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 1)));
    }
}
