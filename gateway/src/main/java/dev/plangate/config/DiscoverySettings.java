package dev.plangate.config;

import com.google.re2j.Pattern;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.facts.EgressPattern;
import dev.plangate.grant.LeaseLimits;
import io.netty.util.NetUtil;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Where servers are looked for, which may be opened, and the most that one is granted.
 *
 * @param addresses those that a remote server may have although they are not public
 * @param npmRegistry null for the one that npm is configured with
 * @param folder holds fetched packages and the registries' cached lists
 * @param deadline for one whole search
 * @param timeout for one server to list its tools
 * @param candidates the most servers that one search opens at a time
 */
public record DiscoverySettings(
        @Nullable Path catalogue,
        List<Registry> registries,
        List<NamePattern> publishers,
        List<NamePattern> deny,
        List<EgressPattern> addresses,
        @Nullable URI npmRegistry,
        Path folder,
        Duration refresh,
        Duration deadline,
        Duration timeout,
        int candidates,
        boolean probe,
        LeaseLimits limits,
        Map<String, Provision> servers) {
    public record Registry(URI url, Map<String, String> headers, Route route) {
        /** A path or a header may hold a secret. */
        @Override
        public String toString() {
            return HttpFields.origin(url);
        }
    }

    /** A star stands for any text. Letter case does not count. */
    public record NamePattern(String text, Pattern pattern) {
        /** Longer than any name, package or host. RE2/J compiles plain text in quadratic time. */
        private static final int LONGEST = 512;

        static NamePattern read(Field field) {
            if (field.text().length() > LONGEST) {
                throw field.error("a pattern may have at most " + LONGEST + " characters");
            }
            return of(field.text());
        }

        static NamePattern of(String text) {
            String regex =
                    Arrays.stream(text.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
            return new NamePattern(text, Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL));
        }
    }

    /**
     * What one discovered server is given. A registry can change what a name stands for, so it is bound to a source.
     *
     * @param source the package's name or the URL
     * @param args null for those of its entry
     * @param tools declared contracts, as under {@code servers}
     */
    public record Provision(
            String source,
            @Nullable List<String> args,
            Map<String, String> env,
            Map<String, String> headers,
            @Nullable SandboxSettings sandbox,
            List<EgressPattern> egress,
            JsonNode tools) {
        static final Provision NONE = new Provision("", null, Map.of(), Map.of(), null, List.of(), Json.object());

        @Override
        public String toString() {
            return "Provision";
        }
    }

    static DiscoverySettings read(Field discovery, ConfigurationFile file) {
        Section.DISCOVERY.check(discovery);
        Field folder = discovery.get("folder");
        Map<String, Provision> servers = new HashMap<>();
        discovery.get("servers").entries().forEach((name, server) -> servers.put(name, provision(server, file)));
        if (!discovery.get("catalogue").isPresent()
                && discovery.get("registries").items().isEmpty()) {
            throw discovery.error("there is nowhere to search; give a catalogue, registries, or both");
        }
        return new DiscoverySettings(
                discovery.get("catalogue").orNull(file::ownPath),
                discovery.get("registries").list(registry -> registry(registry, file)),
                discovery
                        .get("publishers")
                        .or(List.of(NamePattern.of("*")), list -> list.list(DiscoverySettings::names)),
                discovery.get("deny").list(DiscoverySettings::denied),
                discovery.get("addresses").list(DiscoverySettings::address),
                discovery.get("npm_registry").orNull(HttpFields::baseUrl),
                file.ownPath(folder.or("discovered", Field::text), folder),
                discovery.get("refresh").or(Duration.ofHours(1), Quantities::positiveDuration),
                discovery.get("deadline").or(Duration.ofSeconds(30), Quantities::positiveDuration),
                discovery.get("timeout").or(Duration.ofSeconds(10), Quantities::positiveDuration),
                discovery
                        .get("candidates")
                        .or(5L, count -> count.integer(1, 16))
                        .intValue(),
                discovery.get("probe").or(false, Field::bool),
                LeaseLimits.read(discovery.get("limits"), file.here()),
                Map.copyOf(servers));
    }

    /** Why admins do not allow this server from this package or URL, in the gateway's own words; null when they do. */
    public @Nullable String refusal(String name, @Nullable String npmPackage, @Nullable URI url) {
        for (int i = 0; i < deny.size(); i++) {
            Pattern denied = deny.get(i).pattern();
            if (denied.matches(name)
                    || (npmPackage != null && denied.matches("npm:" + npmPackage))
                    || (url != null && denied.matches("host:" + url.getHost().replaceFirst("\\.$", "")))) {
                return "It matches discovery.deny[" + i + "].";
            }
        }
        if (publishers.stream().noneMatch(allowed -> allowed.pattern().matches(name))) {
            return "Its publisher is not in discovery.publishers.";
        }
        Provision given = servers.get(name);
        String source = url == null ? npmPackage : url.toString();
        return given == null || source == null || given.source().equals(source)
                ? null
                : "Its entry names another package or URL than discovery.servers does.";
    }

    public Provision provision(String name) {
        return servers.getOrDefault(name, Provision.NONE);
    }

    private static Registry registry(Field registry, ConfigurationFile file) {
        if (!registry.node().isObject()) {
            URI url = HttpFields.baseUrl(registry);
            return new Registry(url, Map.of(), Route.read(Field.root(Json.object()), url, file));
        }
        Section.REGISTRY.check(registry);
        URI url = HttpFields.baseUrl(registry.get("url"));
        return new Registry(url, HttpFields.headers(registry.get("headers"), file), Route.read(registry, url, file));
    }

    /** Only what a name resolves to is compared, so a name or a star would never match. */
    private static EgressPattern address(Field field) {
        EgressPattern pattern = EgressPattern.read(field);
        if (pattern.kind() != EgressPattern.Kind.NETWORK
                && !NetUtil.isValidIpV4Address(pattern.host())
                && !NetUtil.isValidIpV6Address(pattern.host())) {
            throw field.error("expected an address or a range, such as 127.0.0.1:8443 or 10.1.0.0/16, and not a name");
        }
        return pattern;
    }

    private static NamePattern names(Field field) {
        if (!field.text().equals("*") && !field.text().contains("/")) {
            throw field.error("expected NAMESPACE/NAME, such as com.example/*");
        }
        return NamePattern.read(field);
    }

    private static NamePattern denied(Field field) {
        boolean ofSource = field.text().startsWith("npm:") || field.text().startsWith("host:");
        return ofSource ? NamePattern.read(field) : names(field);
    }

    private static Provision provision(Field server, ConfigurationFile file) {
        Section.DISCOVERED.check(server);
        boolean packaged = server.get("package").isPresent();
        if (packaged == server.get("url").isPresent()) {
            throw server.error("give either package or url, so that no registry can point these settings elsewhere");
        }
        for (String key : packaged ? List.of("headers") : List.of("args", "env", "sandbox")) {
            if (server.get(key).isPresent()) {
                throw server.get(key).error("applies only to a server with a " + (packaged ? "url" : "package"));
            }
        }
        ServerReader values = new ServerReader(file, Field.root(Json.object()));
        var unused = DeclaredContracts.read(server.get("tools"));
        return new Provision(
                packaged
                        ? server.get("package").text()
                        : HttpFields.url(server.get("url")).toString(),
                server.get("args").orNull(args -> args.list(values::processText)),
                Map.copyOf(values.environment(server.get("env"))),
                Map.copyOf(HttpFields.headers(server.get("headers"), file)),
                SandboxSettings.read(server, file),
                server.get("sandbox").get("egress").list(EgressPattern::read),
                server.get("tools").or(Json.object(), Field::node));
    }
}
