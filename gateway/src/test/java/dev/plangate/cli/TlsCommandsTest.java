package dev.plangate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.app.Gateway;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.console.ConsoleTrust;
import dev.plangate.testing.Certificates;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsCommandsTest {
    private static final String KEY = "lead-key-0123456789";
    private static final String GATEWAY = """
            listen: {mcp: 0, console: %d, ops: 0}
            people: {lead: {key: %s, roles: [admin, approver]}}
            tls: {%s}
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void issue() throws IOException {
        Certificates authority = new Certificates(folder, "ca");
        authority.issue("good", "DNS:gateway.test");
        authority.issue("local", "DNS:gateway.test,DNS:localhost");
        authority.issue("edwards", "DNS:gateway.test", "genpkey -algorithm ed25519", 1);
        authority.issue("old", "DNS:gateway.test", Certificates.P256, 0);
        authority.openssl("pkey -in good.key -aes128 -passout pass:secret -out locked.key");
        authority.openssl("ec -in good.key -aes128 -passout pass:secret -out locked-sec1.key");
        authority.openssl("x509 -in good.crt -outform DER -out good.der");
        Files.writeString(folder.resolve("junk.key"), "-----BEGIN PRIVATE KEY-----\nMAA=\n-----END PRIVATE KEY-----\n");
        Files.writeString(folder.resolve("junk.crt"), "-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n");
    }

    private static Path save(String text) throws IOException {
        return Files.writeString(folder.resolve("plangate.yaml"), text);
    }

    private static CommandResult check(String text, Map<String, String> environment) throws IOException {
        return CommandResult.of(environment, "check", "--json", "-c", save(text));
    }

    private static List<String> warnings(String text, Map<String, String> environment) throws IOException {
        return check(text, environment).json().get("warnings").findValuesAsString("code");
    }

    private static Configuration read(String text) throws IOException {
        return new ConfigurationReader(Map.of()).read(save(text));
    }

    private static Gateway serve(String tls) throws IOException {
        Gateway gateway = Gateway.start(read(GATEWAY.formatted(0, KEY, tls)), Map.of(), Clock.systemUTC());
        save(GATEWAY.formatted(URI.create(gateway.consoleUrl()).getPort(), KEY, tls));
        return gateway;
    }

    private static CommandResult list(String configuration, Object... options) {
        Stream<Object> command = Stream.of("approvals", "list", "-c", folder.resolve(configuration));
        return CommandResult.of(
                Map.of("PLANGATE_KEY", KEY),
                Stream.concat(command, Stream.of(options)).toArray());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tls: {certificate: good.crt, key: local.key} | local.key: this is not the key of the first certificate
            tls: {certificate: good.crt, key: edwards.key} | edwards.key: this is not the key
            tls: {certificate: good.key, key: good.crt} | good.key: it holds no -----BEGIN CERTIFICATE
            tls: {certificate: good.crt, key: good.crt} | good.crt: it holds no -----BEGIN PRIVATE KEY
            tls: {certificate: good.crt, key: locked.key} | locked.key: the key is encrypted
            tls: {certificate: good.crt, key: locked-sec1.key} | locked-sec1.key: the key is encrypted
            tls: {certificate: good.crt, key: junk.key} | junk.key: the key is damaged
            tls: {certificate: junk.crt, key: good.key} | junk.crt: certificate 1 is not valid
            tls: {certificate: good.der, key: good.key} | good.der: it is not PEM text
            tls: {certificate: good.crt, key: none.key} | none.key: cannot read: no such file
            tls: {certificate: good.crt} | tls.key: missing
            tls: {certificate: good.crt, key: '${file:good.key}'} | expected the path of a PEM file
            tls: {certificate: good.crt, key: good.key, client_ca: good.key} | tls.client_ca:
            tls: {certificate: good.crt, key: good.key, listeners: [admin]} | one or more of mcp, console, ops
            tls: {certificate: good.crt, key: good.key, listeners: []} | one or more of
            servers: {s: {url: 'https://a.test', tls: {insecure: true}}} | verification cannot be turned off
            servers: {s: {url: 'https://a.test', tls: {key: good.key}}} | tls.certificate: missing
            servers: {s: {url: 'https://a.test', tls: {server_name: 'a.test:1'}}} | a host name alone
            servers: {s: {url: 'http://a.test', tls: {ca: ca.crt}}} | starts with https://
            servers: {s: {command: run, proxy: none}} | applies only to a server with a url
            servers: {s: {url: 'https://a.test', proxy: 'me:secret@p:port'}} | expected a proxy as
            servers: {s: {url: 'https://a.test', proxy: 'me:secret%@p'}} | as %25
            policy: {opa: {url: 'https://a.test', tls: {ca: none.crt}}} | policy.opa.tls.ca:
            """)
    void aMistakeExits2WithItsFileAndCause(String text, String cause) throws IOException {
        CommandResult result = check(text, Map.of());

        result.isBadInput(cause);
        assertThat(result.err()).contains("plangate.yaml:1:").doesNotContain("secret");
    }

    @Test
    void aBadProxyVariableMattersOnlyWhereItApplies() throws IOException {
        Map<String, String> socks = Map.of("HTTPS_PROXY", "socks5://me:secret@p:1080");

        check("servers: {s: {url: 'https://a.test'}}", socks).isBadInput("HTTPS_PROXY applies to it: SOCKS");
        check("servers: {s: {url: 'https://a.test', proxy: none}, t: {url: 'https://localhost'}}", socks)
                .succeeded();
    }

    @Test
    void checkShowsTheProxyWithoutItsPassword() throws IOException {
        Map<String, String> environment = Map.of("HTTPS_PROXY", "me:secret@p.test:3128");
        Path file = save("servers: {s: {url: 'https://a.test'}, t: {command: run}}");

        assertThat(CommandResult.of(environment, "check", "-c", file)
                        .succeeded()
                        .out())
                .contains("through the proxy http://p.test:3128", "servers.t: it does not inherit HTTPS_PROXY")
                .doesNotContain("secret");
        assertThat(warnings("servers: {t: {command: run}}", Map.of("HTTPS_PROXY", "p.test")))
                .doesNotContain("proxy_withheld");
    }

    @Test
    void warningsFollowTheCertificateAndItsListeners() throws IOException {
        String sound = "listen: {console: '0.0.0.0:1'}\ntls: {certificate: good.crt, key: good.key}";

        assertThat(warnings(sound, Map.of())).doesNotContain("listener_without_tls", "certificate_expired");
        assertThat(warnings(sound.replace("console", "ops"), Map.of())).contains("listener_without_tls");
        assertThat(warnings(sound.replace("good", "old"), Map.of())).contains("certificate_expired");
        assertThat(warnings(
                        "servers: {s: {url: 'https://a.test', tls: {certificate: old.crt, key: old.key}}}", Map.of()))
                .contains("certificate_expired");
    }

    @Test
    void everyTlsFileIsOneOfTheGatewaysOwn() throws IOException {
        assertThat(read("""
                tls: {certificate: good.crt, key: good.key, client_ca: ca.crt}
                servers: {s: {url: 'https://a.test', tls: {certificate: local.crt, key: local.key, ca: old.crt}}}
                """).ownFiles())
                .doesNotContain(folder)
                .map(path -> path.getFileName().toString())
                .contains("good.crt", "good.key", "ca.crt", "local.crt", "local.key", "old.crt");
    }

    @Test
    void commandsTrustTheConfiguredCertificateAndNoOther() throws IOException {
        try (Gateway gateway = serve("certificate: good.crt, key: good.key")) {
            list("plangate.yaml").succeeded();
            list("plangate.yaml", "--url", gateway.consoleUrl()).succeeded();
            assertThat(list("none.yaml", "--url", gateway.consoleUrl(), "--ca", folder.resolve("ca.crt"))
                            .err())
                    .contains("TLS with the console");

            save(Files.readString(folder.resolve("plangate.yaml")).replace("good", "local"));
            assertThat(list("plangate.yaml").err()).contains("TLS with the console", "--ca");
        }
    }

    @Test
    void commandsCanShowAClientCertificate() throws IOException {
        try (Gateway gateway = serve("certificate: local.crt, key: local.key, client_ca: ca.crt")) {
            assertThat(list("plangate.yaml").err()).contains("--certificate");
            list(
                            "none.yaml",
                            "--url",
                            gateway.consoleUrl(),
                            "--ca",
                            folder.resolve("ca.crt"),
                            "--certificate",
                            folder.resolve("good.crt"),
                            "--certificate-key",
                            folder.resolve("good.key"))
                    .succeeded();
        }
    }

    @Test
    void urlsAndCookiesFollowTheCertificate() throws IOException, InterruptedException {
        HttpClient browser = HttpClient.newBuilder()
                .sslContext(ConsoleTrust.context(null, folder.resolve("ca.crt"), null))
                .build();
        try (Gateway gateway = serve("certificate: local.crt, key: local.key")) {
            assertThat(List.of(gateway.mcpUrl(), gateway.consoleLink()))
                    .allMatch(url -> url.startsWith("https://localhost:"));
            assertThat(gateway.opsUrl()).startsWith("http://127.0.0.1:");

            HttpRequest keys = HttpRequest.newBuilder(URI.create(gateway.mcpUrl() + "/.well-known/jwks.json"))
                    .build();
            assertThat(browser.send(keys, HttpResponse.BodyHandlers.ofString()).body())
                    .contains("Ed25519");

            HttpRequest login = HttpRequest.newBuilder(URI.create(gateway.consoleUrl() + "/login"))
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .header("Origin", gateway.consoleUrl())
                    .POST(HttpRequest.BodyPublishers.ofString("key=" + KEY))
                    .build();
            assertThat(browser.send(login, HttpResponse.BodyHandlers.ofString())
                            .headers()
                            .allValues("set-cookie"))
                    .singleElement()
                    .asString()
                    .contains("__Host-", "Secure");
        }
    }
}
