package dev.plangate.cli;

import dev.plangate.check.Warning;
import dev.plangate.check.Warnings;
import dev.plangate.config.Configuration;
import dev.plangate.config.OidcSettings;
import dev.plangate.config.OpaSettings;
import dev.plangate.config.ProxyServer;
import dev.plangate.config.ServerSettings;
import dev.plangate.config.SigningKeyFile;
import dev.plangate.config.SigningKeys;
import dev.plangate.config.TokenIssuer;
import dev.plangate.config.Transport;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.Plurals;
import dev.plangate.document.WireNames;
import dev.plangate.grant.PolicyRules;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "check", description = "Check the configuration, and warn of weak spots. Starts and writes nothing.")
final class CheckCommand implements Callable<Integer> {
    private final Invocation invocation;

    CheckCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        Configuration configuration = invocation.configuration();
        Path store = configuration.store().dir();
        if (Files.exists(store) && !Files.isDirectory(store)) {
            throw new BadInputException(invocation.configurationFile(), "store.dir: " + store + " is not a folder");
        }
        SigningKeyFile key = configuration.signingKey();
        String keyId = key.isConfigured() || Files.exists(key.path())
                ? SigningKeys.load(key).signer().verifyingKey().id()
                : null;
        List<Warning> warnings = new ArrayList<>(
                Warnings.about(configuration, invocation.environment(), Invocation.stateOf(configuration)));
        BundleCheck bundle = BundleCheck.of(configuration, warnings);
        if (invocation.wantsJson()) {
            invocation.printJson(
                    toJson(configuration, keyId, warnings).set("bundle", bundle == null ? null : bundle.toJson()));
        } else {
            print(configuration, keyId, bundle, warnings);
        }
        return ExitCode.FINE;
    }

    private void print(
            Configuration configuration, @Nullable String keyId, @Nullable BundleCheck bundle, List<Warning> warnings) {
        PolicyRules rules = configuration.policy().rules();
        OpaSettings opa = configuration.policy().opa();
        invocation.print(invocation.configurationFile() + " is valid.");
        configuration
                .listeners()
                .byName()
                .forEach((name, address) -> row(name, address + (configuration.tlsOf(name) == null ? "" : ", TLS")));
        row("store", configuration.store().toString());
        row("signing", configuration.signingKey().path() + (keyId == null ? " (made when first needed)" : ""));
        row("agents", listed(configuration.agents().keySet()));
        row("people", listed(configuration.people().keySet()));
        issuersOf(configuration).forEach((name, issuer) -> row("issuer", name + ": " + issuer.id()));
        for (ServerSettings server : configuration.servers().values()) {
            row(
                    "server",
                    server.name() + ": " + server.transport() + way(server.transport()) + ", attach "
                            + WireNames.of(server.attach()));
        }
        row(
                "policy",
                "mode " + WireNames.of(rules.mode()) + ", plans " + WireNames.of(rules.plans()) + ", "
                        + Plurals.counted(rules.grantCount(), "grant") + ", evaluated "
                        + (opa == null ? "in process" : "by " + opa));
        if (bundle != null) {
            row("bundle", bundle.summary());
        }
        warnings.forEach(warning -> invocation.print("warning: " + warning.message()));
    }

    private static Map<String, TokenIssuer> issuersOf(Configuration configuration) {
        OidcSettings oidc = configuration.oidc();
        return oidc == null ? Map.of() : oidc.issuers();
    }

    private static ObjectNode toJson(Configuration configuration, @Nullable String keyId, List<Warning> warnings) {
        ObjectNode json = Json.object()
                .put("valid", true)
                .put("file", configuration.file().toString())
                .put("name", configuration.name())
                .put("store", configuration.store().toString())
                .put("signing_key_id", keyId)
                .put("grants", configuration.policy().rules().grantCount());
        ObjectNode listen = json.putObject("listen");
        configuration.listeners().byName().forEach((name, address) -> listen.put(name, address.toString()));
        json.set("agents", Json.array(configuration.agents().keySet()));
        json.set("people", Json.array(configuration.people().keySet()));
        json.set("issuers", Json.array(issuersOf(configuration).keySet()));
        json.set("servers", Json.array(configuration.servers().keySet()));
        ArrayNode items = json.putArray("warnings");
        warnings.forEach(warning ->
                items.addObject().put("code", WireNames.of(warning.code())).put("message", warning.message()));
        return json;
    }

    private static String way(Transport transport) {
        ProxyServer proxy =
                transport instanceof Transport.Http http ? http.route().proxy().proxyFor(http.url()) : null;
        return proxy == null ? "" : " through " + proxy;
    }

    private static String listed(Set<String> names) {
        return names.isEmpty() ? "none" : String.join(", ", names);
    }

    private void row(String label, String value) {
        invocation.print(String.format("  %-8s %s", label, value));
    }
}
