package dev.plangate.discovery;

import dev.plangate.config.Configuration;
import dev.plangate.config.FoundServers;
import dev.plangate.config.FoundSource;
import dev.plangate.config.HttpFields;
import dev.plangate.config.Transport;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.document.Resources;
import dev.plangate.egress.EgressProxy;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.facts.UrlReading;
import dev.plangate.identity.Directory;
import dev.plangate.sandbox.Confinement;
import dev.plangate.sandbox.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Runs npm with no install scripts, in a box that reaches only the package registry: a dependency can name any URL,
 * repository or file.
 */
final class Npm {
    private static final String BOX = "discovery-npm";
    private static final String TRUST = "NODE_EXTRA_CA_CERTS";
    private static final int LONGEST_ANSWER = 1_000;

    private final Outside outside;
    private @Nullable URI machinesRegistry;

    Npm(Outside outside) {
        this.outside = outside;
    }

    /** Blocks. {@code job} is as {@code fetch.js} reads it. */
    void install(ObjectNode job, Path folder, Configuration configuration, Deadline deadline) throws IOException {
        URI registry = registry(configuration, deadline);
        try (EgressProxy proxy = new EgressProxy(outside.resolver(), outside.log(), List::of, outside.clock())) {
            proxy.adopt(
                    FoundServers.reachingOnly(configuration, BOX, "discovery.npm_registry", hostsOf(registry)),
                    new Directory(configuration),
                    ProtectedTargets.NONE);
            Process npm = new Confinement(outside.environment(), proxy)
                    .start(BOX, command(configuration), new ProcessBuilder());
            deadline.limit(npm);
            try {
                try (OutputStream input = npm.getOutputStream()) {
                    input.write(Json.bytes(job.put("registry", registry + "/")));
                }
                PackageTree.unpack(npm.getInputStream(), folder);
                String complaint = shortly(npm.getErrorStream());
                if (npm.onExit().join().exitValue() != 0) {
                    throw new IOException(complaint.isEmpty() ? "npm ended with status " + npm.exitValue() : complaint);
                }
            } finally {
                npm.destroyForcibly();
            }
        }
    }

    URI registry(Configuration configuration, Deadline deadline) throws IOException {
        URI configured = Objects.requireNonNull(configuration.discovery()).npmRegistry();
        return configured != null ? configured : machinesRegistry(deadline);
    }

    private synchronized URI machinesRegistry(Deadline deadline) throws IOException {
        if (machinesRegistry == null) {
            ProcessBuilder ask = new ProcessBuilder(program().toString(), "config", "get", "registry")
                    .directory(Path.of("/").toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            ask.environment().clear();
            ask.environment().putAll(outside.environment());
            Process npm = ask.start();
            deadline.limit(npm);
            try {
                String url = shortly(npm.getInputStream()).replaceFirst("/$", "");
                machinesRegistry = HttpFields.url(Field.root(StringNode.valueOf(url)));
            } catch (InvalidFieldException e) {
                throw new IOException("npm names no usable registry; set discovery.npm_registry", e);
            }
        }
        return machinesRegistry;
    }

    /** An admin chose the registry, so its addresses need not be public. */
    private List<EgressPattern> hostsOf(URI registry) throws IOException {
        UrlReading host = PublicAddresses.read(registry.toString()).get(0);
        List<EgressPattern> hosts = new ArrayList<>(List.of(EgressPattern.parse(host.hostAndPort())));
        for (InetAddress address : outside.resolver().resolve(registry.getHost())) {
            hosts.add(EgressPattern.parse(
                    PublicAddresses.placeOf(address, host.port()).hostAndPort()));
        }
        return hosts;
    }

    private Transport.Stdio command(Configuration configuration) throws IOException {
        String authorities = outside.environment().getOrDefault(TRUST, "");
        boolean trusting = authorities.startsWith("/") && Files.isRegularFile(Path.of(authorities));
        return new Transport.Stdio(
                "node",
                List.of(
                        "-e",
                        Resources.text(Npm.class, "fetch.js"),
                        program().toRealPath().toString()),
                trusting ? Map.of(TRUST, authorities) : Map.of(),
                Path.of("/tmp"),
                FoundSource.box(
                        trusting ? List.of(Path.of(authorities)) : List.of(), Set.copyOf(configuration.ownFiles())),
                true);
    }

    private Path program() throws IOException {
        return Programs.find("npm", outside.environment().getOrDefault("PATH", ""))
                .orElseThrow(() -> new IOException("npm is not on the gateway's PATH"));
    }

    private static String shortly(InputStream output) throws IOException {
        return new String(output.readNBytes(LONGEST_ANSWER), StandardCharsets.UTF_8).strip();
    }
}
