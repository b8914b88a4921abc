package dev.plangate.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.DeclaredContracts;
import dev.plangate.decision.Agent;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Sha256;
import dev.plangate.facts.PathContext;
import dev.plangate.key.SigningKey;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.TrustedIssuer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationReaderTest {
    private static final String SECRET = "hunter2-hunter2-hunter2";

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(Map.of("SECRET", SECRET, "HOME", "/home/lead"));

    private Path save(String text) throws IOException {
        return Files.writeString(folder.resolve("plangate.yaml"), text);
    }

    private Configuration read(String text) throws IOException {
        return new ConfigurationReader(environment).read(save(text));
    }

    private Transport.Stdio stdio(String keys) throws IOException {
        return (Transport.Stdio) read("servers: {s: {command: run, " + keys + "}}")
                .servers()
                .get("s")
                .transport();
    }

    @Test
    void aTildeInPolicyIsTheHomeThatServersAreGiven() throws IOException {
        Configuration read =
                read("{servers: {s: {command: run}}, policy: {mode: observe, deny: {paths: ['~/.ssh/**']}}}");
        var access = read.policy().rules().access(new Agent("a", List.of(), null), "s");

        assertThat(access.listsResource("~/.ssh/id", read.servers().get("s").paths()))
                .isFalse();
        assertThat(access.listsResource("~/notes", read.servers().get("s").paths()))
                .isTrue();
    }

    @Test
    void fillsInEveryDefault() throws IOException {
        Configuration read = read("servers: {child: {command: run}, far: {url: 'HTTPS://example.com/mcp'}}");

        assertThat(read.name()).isEqualTo("plangate");
        assertThat(read.listeners().byName())
                .hasToString("{mcp=127.0.0.1:8080, console=127.0.0.1:8081, ops=127.0.0.1:8082}");
        assertThat(read.signingKey()).isEqualTo(new SigningKeyFile(folder.resolve("state/signing.pem"), false));
        assertThat(read.approvals())
                .isEqualTo(new ApprovalSettings(Duration.ofSeconds(25), Duration.ofMinutes(15), true, null));
        assertThat(read.planLimits()).isEqualTo(new PlanLimits(200, Duration.ofHours(24), true));
        assertThat(read.limits().bufferedBytes()).isEqualTo(128L << 20);
        assertThat(read.audit().syncAlways()).isFalse();
        assertThat(read.policy().opa()).isNull();
        assertThat(read.servers().get("child"))
                .isEqualTo(new ServerSettings(
                        "child",
                        new Transport.Stdio("run", List.of(), Map.of(), folder),
                        ServerProtocol.AUTO,
                        Set.of(),
                        new PathContext(null, true, "/home/lead"),
                        AttachMode.REVIEW,
                        Duration.ofMinutes(15),
                        false,
                        Duration.ofMinutes(10),
                        DeclaredContracts.NONE,
                        false,
                        false));
        assertThat(read.servers().get("far").paths()).isEqualTo(PathContext.REMOTE);
        assertThat(read.servers().get("far").transport()).hasToString("https://example.com");
    }

    @Test
    void readsEveryKeyAndListsItsOwnFiles() throws IOException {
        Files.writeString(folder.resolve("lead.key"), "lead-key\r\n");
        Files.writeString(
                folder.resolve("board.json"),
                "{\"keys\": [" + SigningKey.generate().verifyingKey().toJwk() + "]}");

        Configuration read = read("""
                version: 1
                name: edge
                listen: {mcp: "[::1]:0", console: 0, ops: "0.0.0.0:9000"}
                public_url: https://gate.example.com/console/
                store: {dir: ~/state}
                signing_key: keys/../signing.pem
                agents:
                  builder: {key_sha256: %s, groups: dev, owner: lead, runs: shared}
                people:
                  lead: {key: "${file:lead.key}", roles: [admin, auditor], groups: [leads]}
                servers:
                  my_files-2: {command: bin/run, cwd: work, env: {HOME: /var/empty}, root: docs, attach: first_use,
                               timeout: 1m, shared: true, idle: 2m, tools: {a: {arguments: {p: read_path}}}}
                plans: {max_lifetime: 2h, issuers: [{issuer: board, jwks: board.json, agents: ["group:dev"]}]}
                approvals: {hold: 0s, expire: 1h}
                policy: {mode: observe, opa: {url: "http://127.0.0.1:8181/", headers: {X-Tenant: 7}}}
                audit: {sync: always}
                limits: {request_bytes: 1000, result_bytes: 1.5 MiB, depth: 484, header_bytes: 8kb, tools: 1,
                         plan_steps: 2, approvals: 3, sessions: 4, buffered_bytes: 3GiB, session_idle: 5s}
                """.formatted(Sha256.hex(SECRET).toUpperCase(Locale.ROOT)));

        assertThat(read.listeners().byName()).hasToString("{mcp=[::1]:0, console=127.0.0.1:0, ops=0.0.0.0:9000}");
        assertThat(read.listeners().mcp().isLoopback()).isTrue();
        assertThat(read.listeners().ops().isLoopback()).isFalse();
        assertThat(read.publicUrl()).hasToString("https://gate.example.com/console");
        assertThat(read.agents().get("builder"))
                .isEqualTo(new AgentSettings(new Agent("builder", List.of("dev"), "lead"), KeyDigest.of(SECRET), true));
        assertThat(read.people().get("lead"))
                .isEqualTo(new PersonSettings(
                        "lead",
                        KeyDigest.of("lead-key"),
                        Set.of(PersonRole.ADMIN, PersonRole.AUDITOR),
                        List.of("leads")));
        ServerSettings server = read.servers().get("my_files-2");
        assertThat(server.transport())
                .isEqualTo(new Transport.Stdio(
                        folder + "/bin/run", List.of(), Map.of("HOME", "/var/empty"), folder.resolve("work")));
        assertThat(server.paths()).isEqualTo(new PathContext(folder + "/docs", true, "/var/empty"));
        assertThat(List.<Object>of(
                        server.attach(), server.timeout(), server.shared(), server.idle(), server.declaresRoles()))
                .containsExactly(AttachMode.FIRST_USE, Duration.ofMinutes(1), true, Duration.ofMinutes(2), true);
        assertThat(read.plans().issuers()).extracting(TrustedIssuer::name).containsExactly("board");
        assertThat(read.planLimits()).isEqualTo(new PlanLimits(2, Duration.ofHours(2), true));
        assertThat(read.approvals()).isEqualTo(new ApprovalSettings(Duration.ZERO, Duration.ofHours(1), true, null));
        assertThat(read.policy().opa())
                .isEqualTo(new OpaSettings(
                        URI.create("http://127.0.0.1:8181"),
                        Duration.ofSeconds(2),
                        Map.of("X-Tenant", "7"),
                        new Route(
                                Route.direct(URI.create("http://127.0.0.1:8181"))
                                        .origin(),
                                ClientTls.DEFAULT,
                                ProxyVariables.of(Map.of())),
                        false));
        assertThat(read.audit().syncAlways()).isTrue();
        assertThat(read.limits())
                .isEqualTo(new Limits(1000, 3 << 19, 484, 8000, 1, 2, 3, 4, 3L << 30, Duration.ofSeconds(5), 64 << 20));
        assertThat(read.ownFiles())
                .containsExactlyInAnyOrder(
                        folder.resolve("plangate.yaml"),
                        Path.of("/home/lead/state"),
                        folder.resolve("signing.pem"),
                        folder.resolve("lead.key"),
                        folder.resolve("board.json"));
    }

    @Test
    void substitutesOnceAndAfterParsing() throws IOException {
        environment.putAll(Map.of("EMPTY", "", "AGAIN", "${SECRET}", "YAML", "a\", b]\nurl: x"));

        assertThat(stdio("""
                args: ["${EMPTY}", "${EMPTY:-d}", "${UNSET:-a:-b}", "${UNSET:-}", "${AGAIN}", "$${SECRET}", "${YAML}",
                       "$5 $$ {x}", "<${HOME}${HOME}>"]""").args())
                .containsExactly(
                        "",
                        "d",
                        "a:-b",
                        "",
                        "${SECRET}",
                        "${SECRET}",
                        "a\", b]\nurl: x",
                        "$5 $$ {x}",
                        "</home/lead/home/lead>");
    }

    @Test
    void aSubstitutedValueServesAsTextNumberOrBoolean() throws IOException {
        environment.putAll(Map.of("N", "12", "YES", "true"));

        Configuration read = read("""
                version: ${VERSION:-1}
                name: ${N}
                limits: {depth: "${N}", request_bytes: "${N}"}
                servers:
                  s: {command: run, args: ["${YES}"], shared: "${YES}", tools: {t: {max_items: "${N}"}}}
                """);

        ServerSettings server = read.servers().get("s");
        assertThat(read.name()).isEqualTo("12");
        assertThat(List.of(read.limits().depth(), read.limits().requestBytes())).containsOnly(12);
        assertThat(server.shared()).isTrue();
        assertThat(((Transport.Stdio) server.transport()).args()).containsExactly("true");
        assertThat(server.contracts().contractFor("s", "t").maxItems()).isEqualTo(12);
    }

    @Test
    void aServerEqualsItselfUntilItsEntryChanges() throws IOException {
        String text = """
                servers:
                  child: {command: run, args: [a], env: {A: b}, root: ., tools: {t: {arguments: {"a/*/b": url}}}}
                  far: {url: "https://h/mcp", headers: {A: b}, protocol: sse, methods: [toolset/x, notifications/acme]}
                """;
        Map<String, ServerSettings> servers = read(text).servers();

        assertThat(servers.get("far").protocol()).isEqualTo(ServerProtocol.SSE);
        assertThat(servers.get("far").methods()).containsOnly("toolset/x", "notifications/acme");
        assertThat(read(text).servers()).isEqualTo(servers).hasSameHashCodeAs(servers);
        assertThat(read(text.replace(": url}", ": payload}")).servers()).isNotEqualTo(servers);
        assertThat(read(text.replace("toolset/x", "toolset/y")).servers()).isNotEqualTo(servers);
    }

    @Test
    void numbersGivenToAProcessKeepTheirSpelling() throws IOException {
        Transport.Stdio stdio = stdio("args: [8080, 1.10, 0755, 1e3, 0x1F, True], env: {DEBUG: 1}");

        assertThat(stdio.args()).containsExactly("8080", "1.10", "0755", "1e3", "0x1F", "True");
        assertThat(stdio.env()).isEqualTo(Map.of("DEBUG", "1"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            version: 2 => version 1 only
            servers: {s: {command: run, protocol: sse}} => sse applies only to a server with a url
            servers: {s: {command: run, protocol: stateles}} => stateless
            servers: {s: {command: run, methods: [Tools/Call]}} => "Tools/Call" belongs to MCP
            servers: {s: {command: run, methods: [resources/write]}} => belongs to MCP
            servers: {s: {command: run, methods: [logging/setLevel]}} => belongs to MCP
            servers: {s: {command: run, methods: [NOTIFICATIONS/cancelled]}} => belongs to MCP
            servers: {s: {command: run, methods: [" tools/call"]}} => with no space or wildcard
            servers: {s: {command: run, methods: ["acme/*"]}} => with no space or wildcard
            servres: {} => servres: unknown key; did you mean "servers"?
            listen: {mcp: "localhost"} => expected HOST:PORT
            listen: {mcp: {port: 1}} => expected HOST:PORT
            listen: {mcp: "127.0.0.1:65536"} => expected HOST:PORT
            listen: {console: 8080} => is also the mcp listener
            public_url: "https://h/?a=${SECRET}" => ?query
            signing_key: "-----BEGIN PRIVATE KEY----- ${SECRET}" => not the key itself
            store: {dir: ""} => the path is empty
            agents: {a: {key: "${UNSET}"}} => agents.a.key: the environment variable UNSET is not set
            agents: {a: {key: "${UNSET:-}"}} => the key is empty
            agents: {a: {key_sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855}} => the key is empty
            agents: {a: {key: "${SECRET"}} => never closed
            agents: {a: {key: "${hunter2-hunter2-hunter2}"}} => malformed
            agents: {a: {key: "${A:-${SECRET}}"}} => do not nest
            agents: {a: {key: "${file:none.key}"}} => none.key: cannot read: no such file
            agents: {a: {key: "${SECRET} "}} => no space at either end
            agents: {a: {groups: [dev]}} => give key or key_sha256
            agents: {a: "${SECRET}"} => expected a mapping
            agents: {a: {key: k, key_sha256: k}} => not both
            agents: {a: {key_sha256: "${SECRET}"}} => 64 hexadecimal digits
            agents: {a: {key: "${SECRET}"}, b: {key: "${SECRET}"}} => agents.a has the same key
            agents: {a: {key: k, owner: nobody}} => not listed under people
            agents: {a: {key: k, runs: "${SECRET}"}} => the substituted value is not one of
            agents: {"a\\n": {key: k}} => visible characters
            people: {p: {key: k, roles: [root]}} => not one of admin, approver, auditor
            servers: {a__b: {command: run}} => without __
            servers: {a_: {command: run}} => not ending in _
            servers: {a/b: {command: run}} => letters, digits
            servers: {s: {}} => either command
            servers: {s: {command: run, url: "http://h"}} => not both
            servers: {s: {command: [run, "${SECRET}"]}} => go under args
            servers: {s: {command: run, headers: {a: b}}} => only to a server with a url
            servers: {s: {url: "http://h", env: {A: b}}} => only to a server with a command
            servers: {s: {command: run, env: ["A=${SECRET}"]}} => expected a mapping
            servers: {s: {command: run, timeout: 30}} => a duration with a unit
            servers: {s: {command: run, timeout: 0s}} => longer than zero
            servers: {s: {command: run, shared: "${SECRET}"}} => true or false
            servers: {s: {command: run, tools: {t: {consequence: write}}}} => servers.s.tools.t.consequence
            servers: {s: {url: "ws://h/${SECRET}"}} => http:// or https://
            servers: {s: {url: "http://h/a b?${SECRET}"}} => not a valid URL
            servers: {s: {url: "http://u:${SECRET}@h/"}} => send credentials in headers
            servers: {s: {url: "http://h", headers: {A: "${SECRET}\\r\\nB: c"}}} => one line of ASCII
            servers: {s: {url: "http://h", headers: {Content-Length: 1}}} => sets this header itself
            servers: {s: {url: "http://h", headers: {A: 1, a: 2}}} => given twice
            plans: {issuers: [{issuer: plangate, jwks: x, agents: "*"}]} => the gateway's own name
            plans: {issuers: [{issuer: board, jwks: x}]} => whom this issuer signs for
            plans: {issuers: [{issuer: board, jwks: x, agents: [dev]}]} => expected agent:NAME
            plans: {issuers: [{issuer: board, jwks: none.json, agents: "*"}]} => none.json: cannot read
            policy: {grants: [{to: "*", tool: x}]} => did you mean "tools"?
            policy: {opa: {timeout: 1s}} => policy.opa.url: missing
            limits: {depth: 485} => from 1 to 484
            limits: {depth: "${UNSET:-0}"} => from 1 to 484
            limits: {request_bytes: 8M} => such as 8MiB
            limits: {request_bytes: 0} => from 1 byte to 1GiB
            limits: {result_bytes: 121MiB} => raise it to at least 129MiB
            """)
    void namesTheLineAndCauseButNoSecret(String line, String cause) {
        assertThatThrownBy(() -> read("# line one\n" + line))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(folder.resolve("plangate.yaml") + ":2: ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining(SECRET);
    }

    @Test
    void anAgentCannotShareAPersonsKeyUnderAnySpelling() throws IOException {
        String text = "people: {lead: {key_sha256: " + Sha256.hex(SECRET) + "}}\nagents: {builder: {key: '%s'}}";

        assertThatThrownBy(() -> read(text.formatted(SECRET)))
                .hasMessageContaining(":2: agents.builder.key: people.lead has the same key");
        assertThat(read(text.formatted(SECRET + "2")).agents()).containsOnlyKeys("builder");
    }

    @Test
    void aBufferOfExactlyOneRequestAndOneResultIsEnough() throws IOException {
        assertThat(read("limits: {buffered_bytes: 40MiB}").limits().bufferedBytes())
                .isEqualTo(40 << 20);
    }

    @Test
    void aPostgresUrlIsReadAsPsqlReadsItAndShownWithoutItsPassword() throws IOException {
        Configuration configuration = read("""
                signing_key: key.pem
                store: {postgres: 'postgres://gate:p@ss:/+%25@db_1,[::1]:6432/my%20db?sslmode=verify-full&sslrootcert=ca.pem'}
                """);
        PostgresAddress address = configuration.store().postgres();

        assertThat(address).hasToString("postgresql://db_1:5432,[::1]:6432/my db");
        assertThat(address.options()).containsEntry("user", "gate").containsEntry("password", "p@ss:/+%");
        assertThat(configuration.ownFiles()).contains(Path.of(address.options().get("sslrootcert")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://u:hunter2@h/d",
                "postgresql://u:hunter2@h",
                "postgresql://u:hunter2@h:99999/d",
                "postgresql://u:hunter2%@h/d",
                "postgresql://u:hunter2@h/d?sslmode=hunter2",
                "postgresql://u:hunter2@h/d?sslrootcert=system&sslmode=require",
                "postgresql://u:hunter2@h/d?sslrootcert=system&sslkey=key.der",
                "postgresql://u@h/d?password=hunter2",
                "postgresql://u:hunter2@h/d?socketFactory=a.Class"
            })
    void aBadPostgresUrlIsRefusedWithoutBeingQuoted(String url) {
        assertThatThrownBy(() -> read("signing_key: key.pem\nstore: {postgres: '" + url + "'}"))
                .hasMessageContaining("store.postgres")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "sslmode=require&sslrootcert=ca.pem, verify-ca",
        "sslrootcert=ca.pem, verify-ca",
        "sslmode=verify-full&sslrootcert=ca.pem, verify-full",
        "sslrootcert=system, verify-full",
        "sslmode=require, require"
    })
    void aRootCertificateForPostgresIsCheckedAgainst(String parameters, String mode) {
        assertThat(PostgresAddress.parse("postgresql://u@h/d?" + parameters).options())
                .containsEntry("sslmode", mode)
                .doesNotContainValue("system");
    }

    @Test
    void postgresNeedsASigningKey() {
        assertThatThrownBy(() -> read("store: {postgres: 'postgresql://u:p@h/d'}"))
                .hasMessageContainingAll("store.postgres", "signing_key");
    }

    @Test
    void partialReadsNeedOnlyTheirOwnVariables() throws IOException {
        ConfigurationReader reader = new ConfigurationReader(Map.of("NAME", "edge", "PORT", "9001"));
        Path file = save("""
                name: ${NAME}
                listen: {mcp: "${UNSET}", console: "127.0.0.1:${PORT}"}
                agents: {builder: {key: "${UNSET}"}}
                people: {lead: {key: "${file:none.key}"}}
                plans: {max_lifetime: 2h, issuers: [{issuer: board, jwks: "${UNSET}"}]}
                """);

        assertThat(reader.readOffline(file).name()).isEqualTo("edge");
        assertThat(reader.readOffline(file).maxPlanLifetime()).isEqualTo(Duration.ofHours(2));
        assertThat(reader.readConsoleLocation(file).listener().port()).isEqualTo(9001);
        assertThatThrownBy(() -> reader.read(file)).hasMessageContaining("UNSET is not set");
        assertThatThrownBy(() -> reader.readOffline(save("signing-key: a.pem"))).hasMessageContaining("signing_key");
    }

    @Test
    void noSettingShowsASecret() throws IOException {
        Configuration read = read("""
                agents: {builder: {key: "${SECRET}"}}
                people: {lead: {key: "${SECRET}2"}}
                servers:
                  child: {command: run, args: ["--token=${SECRET}"], env: {TOKEN: "${SECRET}"}}
                  far: {url: "https://h/${SECRET}?k=${SECRET}", headers: {Authorization: "${SECRET}"}}
                policy: {opa: {url: "https://h/${SECRET}", headers: {Authorization: "${SECRET}"}}}
                """);

        assertThat(List.of(read, read.agents(), read.people(), read.servers(), read.policy())
                        .toString())
                .contains("builder", "lead", "child", "far")
                .doesNotContain(SECRET, Sha256.hex(SECRET));
    }
}
