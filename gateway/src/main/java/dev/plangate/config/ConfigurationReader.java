package dev.plangate.config;

import dev.plangate.document.Field;
import dev.plangate.document.TextFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reads a configuration file, whole or in part. It creates and starts nothing. Every failure is a {@link
 * BadInputException} with the file, the line and the cause.
 */
public final class ConfigurationReader {
    private static final String DEFAULT_NAME = "plangate";
    private static final String DEFAULT_STORE = "state";
    private static final String DEFAULT_SIGNING_KEY = "signing.pem";

    private static final List<String> EVERYTHING = List.of("");
    private static final List<String> OFFLINE =
            List.of("/version", "/name", "/store", "/signing_key", "/plans/max_lifetime", "/limits");
    private static final List<String> CONSOLE =
            List.of("/version", "/listen/console", "/public_url", "/tls/listeners", "/tls/certificate");

    private final Map<String, String> environment;

    public ConfigurationReader(Map<String, String> environment) {
        this.environment = Map.copyOf(environment);
    }

    public Configuration read(Path path) {
        return read(path, named -> {});
    }

    Configuration read(Path path, Consumer<Path> beforeReading) {
        return read(path, beforeReading, TextFile::read);
    }

    /** Reads what is yet to be written: {@code texts} has the configuration, and each file that it refers to. */
    public Configuration rehearse(Path path, Map<Path, String> texts) {
        return read(path, named -> {}, file -> TextFile.asIfWritten(file, texts.getOrDefault(file, "")));
    }

    private Configuration read(Path path, Consumer<Path> beforeReading, Function<Path, String> texts) {
        ConfigurationFile file = new ConfigurationFile(path, environment, beforeReading, texts);
        return file.read(EVERYTHING, root -> whole(root, file));
    }

    public OfflineSettings readOffline(Path path) {
        ConfigurationFile file = new ConfigurationFile(path, environment);
        return file.read(OFFLINE, root -> offline(root, file));
    }

    public ConsoleLocation readConsoleLocation(Path path) {
        ConfigurationFile file = new ConfigurationFile(path, environment);
        return file.read(CONSOLE, root -> {
            checkVersion(root.get("version"));
            Section.LISTEN.check(root.get("listen"));
            Field tls = root.get("tls");
            boolean secure = tls.isPresent() && ListenerTls.readListeners(tls).contains("console");
            return new ConsoleLocation(
                    root.get("listen").get("console").or(Listeners.DEFAULT.console(), ListenAddress::read),
                    root.get("public_url").orNull(HttpFields::baseUrl),
                    secure ? file.path(tls.get("certificate")) : null);
        });
    }

    /** Reading this takes no secret. */
    public boolean hasModels(Path path) {
        return new ConfigurationFile(path, environment)
                .read(List.of("/version"), root -> root.get("models").isPresent());
    }

    private static Configuration whole(Field root, ConfigurationFile file) {
        OfflineSettings offline = offline(root, file);
        IdentityReader identities = new IdentityReader(file);
        Map<String, PersonSettings> people = identities.people(root.get("people"));
        OidcSettings oidc = root.get("oidc").orNull(given -> OidcSettings.read(root, file));
        return new Configuration(
                file.path(),
                offline.name(),
                Listeners.read(root.get("listen")),
                root.get("tls").orNull(tls -> ListenerTls.read(tls, file)),
                root.get("public_url").orNull(HttpFields::baseUrl),
                offline.store(),
                offline.signingKey(),
                identities.agents(root.get("agents"), people.keySet(), oidc),
                people,
                oidc,
                new ServerReader(file, root.get("egress_proxy")).read(root.get("servers")),
                EgressSettings.read(root.get("egress_proxy"), root.get("servers")),
                PinSettings.read(root.get("pins"), root.get("lock"), people, file),
                PlanSettings.read(root.get("plans"), offline.name(), file),
                ApprovalSettings.read(root.get("approvals"), file),
                PolicySettings.read(root.get("policy"), file),
                root.get("models").orNull(models -> ModelSettings.read(root, file)),
                AuditSettings.read(root.get("audit"), file),
                ProvenanceSettings.read(root.get("provenance")),
                TelemetrySettings.read(root.get("telemetry"), file),
                offline.limits(),
                OverloadSettings.read(root.get("overload")),
                ShutdownSettings.read(root.get("shutdown")),
                root.get("discovery").isPresent() ? DiscoverySettings.read(root.get("discovery"), file) : null,
                // Last, when every reader above has noted its files.
                file.ownFiles());
    }

    private static OfflineSettings offline(Field root, ConfigurationFile file) {
        checkVersion(root.get("version"));
        Section.STORE.check(root.get("store"));
        Field dir = root.get("store").get("dir");
        Path store = file.ownPath(dir.or(DEFAULT_STORE, Field::text), dir);
        Field key = root.get("signing_key");
        return new OfflineSettings(
                root.get("name").or(DEFAULT_NAME, Names::read),
                StoreSettings.read(store, root, file),
                new SigningKeyFile(
                        file.ownPath(
                                key.or(store.resolve(DEFAULT_SIGNING_KEY).toString(), ConfigurationReader::keyPath),
                                key),
                        key.isPresent()),
                PlanSettings.readMaxLifetime(root.get("plans")),
                Limits.read(root.get("limits")),
                List.copyOf(root.get("agents").entries().keySet()),
                List.copyOf(root.get("servers").entries().keySet()));
    }

    /** A pasted key must not be taken for a path, which messages show. */
    private static String keyPath(Field field) {
        if (field.text().contains("-----BEGIN")) {
            throw field.error("expected the path of a key file, not the key itself");
        }
        return field.text();
    }

    private static void checkVersion(Field version) {
        if (version.isPresent() && !version.node().asString("").equals("1")) {
            throw version.error("this plangate reads version 1 only");
        }
    }
}
