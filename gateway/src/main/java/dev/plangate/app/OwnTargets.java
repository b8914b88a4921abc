package dev.plangate.app;

import dev.plangate.config.Configuration;
import dev.plangate.config.ListenAddress;
import dev.plangate.facts.ProtectedTargets;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The gateway's own files and addresses, which no grant opens. Commands that only judge must refuse the same ones. */
final class OwnTargets {
    private OwnTargets() {}

    /** {@code listeners} are the addresses that were bound. */
    static ProtectedTargets of(Configuration configuration, List<InetSocketAddress> listeners) {
        // The gateway's memory, environment and open files can be read under /proc.
        List<Path> files = new ArrayList<>(configuration.ownFiles());
        files.add(Path.of("/proc", Long.toString(ProcessHandle.current().pid())));
        List<InetSocketAddress> addresses = new ArrayList<>(listeners);
        addresses.addAll(configuration.store().addresses());
        addresses.addAll(configuration.publicAddresses());
        return ProtectedTargets.of(files, addresses);
    }

    /** Those that a gateway would bind. Blocks on host names. */
    static List<InetSocketAddress> listenersIn(Configuration configuration) {
        return Stream.concat(
                        configuration.listeners().byName().values().stream(),
                        Stream.ofNullable(configuration.egress().listen()))
                .map(ListenAddress::toSocketAddress)
                .toList();
    }
}
