package dev.plangate.config;

import dev.plangate.contract.DeclaredContracts;
import dev.plangate.document.Json;
import dev.plangate.facts.PathContext;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a discovered server is run or reached. It holds no credential, and nothing that differs between replicas.
 *
 * @param name the server's, in its registry
 * @param url null exactly when it is a package
 */
public record FoundSource(
        String name, @Nullable Npm npm, @Nullable URI url, boolean sse) {
    private static final String HOME = "/home/sandbox";

    private static final Duration TIMEOUT = Duration.ofMinutes(15);
    private static final Duration IDLE = Duration.ofMinutes(10);

    /**
     * A package as it was screened.
     *
     * @param digest of every file of the package and its dependencies
     * @param lock npm's lock file, from which any replica gets the same files
     * @param script its program, relative to the installation
     */
    public record Npm(
            String identifier,
            String version,
            String digest,
            String lock,
            String script,
            List<String> args,
            Map<String, String> env) {
        public Path folder(DiscoverySettings discovery) {
            return discovery.folder().resolve("packages").resolve(digest);
        }
    }

    /** As {@link DiscoverySettings#refusal}. */
    public @Nullable String refusal(DiscoverySettings discovery) {
        return discovery.refusal(name, npm == null ? null : npm.identifier(), url);
    }

    /** For first contact: no credential, folder or network. {@code standIns} are variables that it will not start without. */
    public Transport bare(Configuration configuration, Map<String, String> standIns) {
        return transport(
                configuration,
                new DiscoverySettings.Provision("", null, standIns, Map.of(), null, List.of(), Json.object()));
    }

    Transport transport(Configuration configuration, DiscoverySettings.Provision given) {
        if (npm == null) {
            return remote(Objects.requireNonNull(url), given.headers());
        }
        DiscoverySettings discovery = Objects.requireNonNull(configuration.discovery());
        Path folder = npm.folder(discovery);
        List<String> args = new ArrayList<>(List.of(folder.resolve(npm.script()).toString()));
        args.addAll(npm.args());
        Map<String, String> env = new HashMap<>(npm.env());
        env.putAll(given.env());
        Set<Path> hidden = new HashSet<>(configuration.ownFiles());
        SandboxSettings more = given.sandbox();
        // Its own package must show. A box that could write around the packages stays shut out, and so does not start.
        if (more == null || more.write().stream().noneMatch(discovery.folder()::startsWith)) {
            hidden.remove(discovery.folder());
        }
        hidden.addAll(packagesAbove(folder));
        SandboxSettings box = more == null
                ? box(List.of(folder), hidden)
                : new SandboxSettings(
                        Stream.concat(Stream.of(folder), more.read().stream()).toList(),
                        more.write(),
                        hidden,
                        HOME,
                        more.memory(),
                        more.processes(),
                        more.uid(),
                        more.gid());
        return new Transport.Stdio(
                "node", args, env, folder, box, !given.egress().isEmpty());
    }

    /** A box shows where Node looks for a script's imports. Above the installation, those are somebody else's files. */
    private static List<Path> packagesAbove(Path installation) {
        Path real;
        try {
            real = installation.toFile().getCanonicalFile().toPath();
        } catch (IOException e) {
            real = installation;
        }
        List<Path> others = new ArrayList<>();
        for (Path above = real.getParent(); above != null; above = above.getParent()) {
            Stream.of("node_modules", "package.json")
                    .map(above::resolve)
                    .filter(Files::exists)
                    .forEach(others::add);
        }
        others.removeIf(real::startsWith);
        return others;
    }

    /** Never through a proxy, which would look the name up unchecked. */
    public static Transport remote(URI url, Map<String, String> headers) {
        return new Transport.Http(url, headers, Route.direct(url));
    }

    /** A box that can write nothing. */
    public static SandboxSettings box(List<Path> read, Set<Path> hidden) {
        return new SandboxSettings(
                read,
                List.of(),
                hidden,
                HOME,
                SandboxSettings.DEFAULT_MEMORY,
                SandboxSettings.DEFAULT_PROCESSES,
                SandboxSettings.NOBODY,
                SandboxSettings.NOBODY);
    }

    public static ServerSettings settings(
            String server, Transport transport, boolean sse, DeclaredContracts contracts) {
        return new ServerSettings(
                server,
                transport,
                sse ? ServerProtocol.SSE : ServerProtocol.AUTO,
                Set.of(),
                transport instanceof Transport.Stdio ? new PathContext(null, true, HOME) : PathContext.REMOTE,
                AttachMode.REVIEW,
                TIMEOUT,
                true,
                IDLE,
                contracts,
                true,
                false);
    }
}
