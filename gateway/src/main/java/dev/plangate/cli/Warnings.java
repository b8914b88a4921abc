package dev.plangate.cli;

import dev.plangate.config.CertificateFiles;
import dev.plangate.config.Configuration;
import dev.plangate.config.KeyDigest;
import dev.plangate.config.ListenAddress;
import dev.plangate.config.ListenerTls;
import dev.plangate.config.OpaSettings;
import dev.plangate.config.PersonRole;
import dev.plangate.config.ProxyVariables;
import dev.plangate.config.ServerSettings;
import dev.plangate.config.Transport;
import dev.plangate.document.SafeText;
import dev.plangate.grant.Mode;
import dev.plangate.grant.PolicyRules;
import dev.plangate.identity.Directory;
import dev.plangate.plan.TrustedIssuer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a valid configuration leaves unprotected, or probably does not mean. */
final class Warnings {
    /** Scripts match on these wire names: add, never rename. */
    enum Code {
        STDIO_UNSANDBOXED,
        EGRESS_UNBOUND,
        COMMAND_NOT_FOUND,
        FOLDER_MISSING,
        LOOPBACK_NOT_LOCAL,
        NO_ARGUMENT_ROLES,
        KEY_SHORT,
        KEY_GIVEN_TO_SERVER,
        UNKNOWN_NAME,
        NOTHING_GRANTED,
        NOT_ENFORCING,
        NO_APPROVER,
        NO_ADMIN,
        CERTIFICATE_EXPIRED,
        PROXY_WITHHELD,
        LISTENER_WITHOUT_TLS
    }

    record Warning(Code code, String message) {}

    private final Configuration configuration;
    private final Directory directory;
    private final String searchPath;
    private final ProxyVariables proxies;
    private final List<Warning> found = new ArrayList<>();

    private Warnings(Configuration configuration, Map<String, String> environment) {
        this.configuration = configuration;
        this.directory = new Directory(configuration);
        this.searchPath = environment.getOrDefault("PATH", "/bin:/usr/bin");
        this.proxies = ProxyVariables.of(environment);
    }

    static List<Warning> about(Configuration configuration, Map<String, String> environment) {
        Warnings warnings = new Warnings(configuration, environment);
        warnings.listeners();
        warnings.identities();
        configuration.servers().values().forEach(warnings::server);
        warnings.policy();
        return List.copyOf(warnings.found);
    }

    private void listeners() {
        configuration.listeners().byName().forEach((name, address) -> {
            if (!address.isLoopback() && configuration.tlsOf(name) == null) {
                add(
                        Code.LISTENER_WITHOUT_TLS,
                        "listen." + name + ": " + address + " is not loopback and has no TLS, so its traffic crosses"
                                + " the network in clear; cover it with the tls key, or put a TLS proxy in front");
            }
        });
        ListenerTls tls = configuration.tls();
        certificate("tls", tls == null ? null : tls.own());
    }

    private void certificate(String place, @Nullable CertificateFiles files) {
        String lapse = files == null ? null : files.load().lapse(Instant.now());
        if (lapse != null) {
            add(Code.CERTIFICATE_EXPIRED, place + ".certificate: " + lapse + ", so peers will refuse it");
        }
    }

    private void identities() {
        configuration.agents().forEach((name, agent) -> key("agents." + name, agent.key()));
        configuration.people().forEach((name, person) -> key("people." + name, person.key()));
        if (nobodyIs(PersonRole.APPROVER)) {
            add(Code.NO_APPROVER, "people: nobody has the role approver, so a call that asks may go unanswered");
        }
        if (nobodyIs(PersonRole.ADMIN)) {
            add(Code.NO_ADMIN, "people: nobody has the role admin, so no new or changed tool can be approved");
        }
    }

    private void key(String holder, KeyDigest key) {
        if (key.isShort()) {
            add(
                    Code.KEY_SHORT,
                    holder + ": the key is shorter than " + KeyDigest.ADVISED_LENGTH
                            + " characters and could be guessed; `plangate keys new` makes a strong one");
        }
    }

    private boolean nobodyIs(PersonRole role) {
        return configuration.people().values().stream()
                .noneMatch(person -> person.roles().contains(role));
    }

    private void server(ServerSettings server) {
        String place = "servers." + server.name();
        if (server.transport() instanceof Transport.Stdio stdio) {
            stdio(place, stdio);
        } else if (server.transport() instanceof Transport.Http http) {
            secrets(place, http.headers().values());
            certificate(place + ".tls", http.route().tls().own());
            if (!server.declaresLocal() && ListenAddress.isLoopback(http.url().getHost())) {
                add(
                        Code.LOOPBACK_NOT_LOCAL,
                        place + ": the url is loopback but symlinks in its paths are not followed; if it shares this"
                                + " machine's files, set local: true, and otherwise local: false");
            }
        }
        String root = server.paths().root();
        if (root != null && server.paths().local()) {
            folder(place + ".root", Path.of(root));
        }
        if (!server.declaresRoles()) {
            add(
                    Code.NO_ARGUMENT_ROLES,
                    place + ": no argument has a role, so its paths and URLs are not checked; declare them under"
                            + " tools.NAME.arguments");
        }
    }

    private void stdio(String place, Transport.Stdio stdio) {
        add(
                Code.STDIO_UNSANDBOXED,
                place + ": an unsandboxed stdio server is as trusted as the gateway itself, whose keys and store it"
                        + " can read");
        if (!canRun(stdio.command())) {
            add(
                    Code.COMMAND_NOT_FOUND,
                    place + ".command: " + SafeText.quote(stdio.command())
                            + (stdio.command().contains("/") ? " is not an executable file" : " is not on the PATH")
                            + (stdio.command().contains(" ") ? "; its arguments go under args" : ""));
        }
        folder(place + ".cwd", stdio.cwd());
        for (String name : proxies.withheldFrom(stdio)) {
            add(
                    Code.PROXY_WITHHELD,
                    place + ": it does not inherit " + name
                            + ", which holds a user or password; if it needs the proxy, add " + name + ": \"${" + name
                            + "}\" to its env");
        }
        secrets(
                place,
                Stream.concat(stdio.args().stream(), stdio.env().values().stream())
                        .toList());
    }

    private boolean canRun(String command) {
        Stream<File> candidates = new File(command).isAbsolute()
                ? Stream.of(new File(command))
                : Arrays.stream(searchPath.split(File.pathSeparator)).map(folder -> new File(folder, command));
        return candidates.anyMatch(file -> file.isFile() && file.canExecute());
    }

    private void folder(String place, Path folder) {
        if (!Files.isDirectory(folder)) {
            add(Code.FOLDER_MISSING, place + ": there is no folder " + folder);
        }
    }

    private void secrets(String place, Collection<String> given) {
        boolean holdsKey = given.stream()
                .flatMap(value -> Stream.of(value, "Bearer " + value))
                .anyMatch(bearer -> directory.agent(bearer).isPresent()
                        || directory.person(bearer).isPresent());
        if (holdsKey) {
            add(
                    Code.KEY_GIVEN_TO_SERVER,
                    place + ": it is given an agent's or a person's key, and could act as them; give it its own");
        }
    }

    private void policy() {
        PolicyRules rules = configuration.policy().rules();
        OpaSettings opa = configuration.policy().opa();
        certificate("policy.opa.tls", opa == null ? null : opa.route().tls().own());
        if (rules.grantCount() == 0) {
            add(Code.NOTHING_GRANTED, "policy.grants: there are none, and nothing is granted by default");
        }
        if (rules.mode() == Mode.OBSERVE) {
            add(Code.NOT_ENFORCING, "policy.mode: observe lets through calls that no grant or plan covers");
        }
        rules.warnings(
                        this::namesAnAgent,
                        this::namesAPerson,
                        configuration.servers().keySet())
                .forEach(warning -> add(Code.UNKNOWN_NAME, warning.message()));
        for (TrustedIssuer issuer : configuration.plans().issuers()) {
            issuer.agents().stream()
                    .filter(selector -> !namesAnAgent(selector))
                    .forEach(selector -> add(
                            Code.UNKNOWN_NAME,
                            "plans.issuers: " + SafeText.quote(selector) + " of " + issuer.name() + " names no agent"));
        }
        if (!configuration.servers().isEmpty()) {
            add(
                    Code.EGRESS_UNBOUND,
                    "egress: URL arguments are judged without DNS, and nothing binds what a server really connects to"
                            + " (this version has no egress_proxy)");
        }
    }

    private boolean namesAnAgent(String selector) {
        return configuration.agents().values().stream()
                .anyMatch(entry -> entry.agent().isNamedBy(selector));
    }

    private boolean namesAPerson(String selector) {
        return directory.people().stream().anyMatch(person -> person.isNamedBy(selector));
    }

    private void add(Code code, String message) {
        found.add(new Warning(code, message));
    }
}
