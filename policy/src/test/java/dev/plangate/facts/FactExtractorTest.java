package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class FactExtractorTest {
    private static final PathContext LOCAL = new PathContext(null, true, null);
    private static final String ROLES = """
            {'arguments': {'path': 'read_path', 'out': 'payload', 'edits/*/file': 'read_path', 'url': 'url', 'to': 'recipient',
              'run': 'command', 'id': 'resource', 'sum': 'amount', 'force': 'gate'}}""";

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    private static Tool tool(String name, String contract, String schema) {
        return Tool.of(
                "s",
                ToolDefinition.of(json("{'name': '" + name + "', 'inputSchema': " + schema + "}")),
                DeclaredContracts.read(Field.root(json("{'*': " + contract + "}")))
                        .contractFor("s", name));
    }

    private static Facts facts(String arguments) {
        return Call.of(tool("t", ROLES, "{}"), json(arguments), PathContext.REMOTE)
                .facts();
    }

    @Test
    void readsEachRoleOnEachItemWhateverTheKeysCase() {
        Facts facts = facts("""
                {'PATH': ['/a', null, '/b'], 'edits': [{'File': '/c'}], 'out': '../x', 'url': null, 'to': ['', 'a@b.org', 7],
                 'run': ['git', 'status'], 'id': 12, 'sum': [0.10, '1250.50'], 'force': true}""");
        assertThat(facts.unreadable()).isEmpty();
        assertThat(facts.all())
                .map(Fact::argument)
                .containsExactly("PATH/0", "PATH/2", "edits/0/File", "to/1", "to/2", "run", "id", "sum/0", "sum/1");
        assertThat(facts.amounts()).map(amount -> amount.value().toString()).containsExactly("0.10", "1250.50");
        assertThat(facts("{'run': ['npm test', 'b c']}").commands())
                .map(Fact::argument)
                .containsExactly("run/0", "run/1");
        assertThat(facts("{'id': 'file:///a'}").paths()).map(PathFact::path).containsExactly("/a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'path': ['/a', 1]}           | path/1 | path_denied
            {'path': {'SECRET': '/a'}}    | path   | path_denied
            {'edits': '[{}]'}             | edits  | path_denied
            {'url': 'ftp://u:SECRET@a.b'} | url    | egress_denied
            {'url': ''}                   | url    | egress_denied
            {'to': true}                  | to     | egress_denied
            {'run': ['a', {}]}            | run    | command_denied
            {'id': '[\\'a\\']'}           | id     | argument_denied
            {'sum': '1,000'}              | sum    | argument_denied
            {'sum': -1}                   | sum    | argument_denied
            {'sum': 1e999999999}          | sum    | argument_denied
            """)
    void anUnreadableValueIsRefusedByName(String arguments, String argument, String code) {
        assertThat(facts(arguments).unreadable()).singleElement().satisfies(reason -> {
            assertThat(reason.argument()).isEqualTo(argument);
            assertThat(reason.code()).isEqualTo(code);
            assertThat(reason.message()).doesNotContain("SECRET");
        });
    }

    @Test
    void longListsAreBounded() {
        assertThat(facts("{'path': [" + ("'/" + "a".repeat(999) + "',").repeat(500) + "'/a']}")
                        .unreadable())
                .singleElement()
                .asString()
                .contains("500000");
        assertThat(facts("{'path': [" + "1,".repeat(99) + "1]}").unreadable()).hasSize(10);
        assertThat(facts("{'path': [" + "'/a',".repeat(10_000) + "'/a']}").unreadable())
                .singleElement()
                .matches(reason -> reason.is(ReasonCode.LIMIT_EXCEEDED));
        JsonNode audited = facts("{'path': [" + ("'/" + "a".repeat(999) + "',").repeat(99) + "'/a']}")
                .toAuditJson();
        assertThat(audited.path("paths_omitted").intValue()).isEqualTo(80);
        assertThat(Json.text(audited)).hasSizeLessThan(6000);
    }

    @Test
    void anOmittedArgumentIsJudgedAtItsDefault() {
        Tool tool = tool("t", ROLES, "{'properties': {'path': {'default': '/etc'}, 'url': {'default': ''}, 'id': {}}}");
        Call call = Call.of(tool, json("{'id': 1}"), PathContext.REMOTE);
        assertThat(call.facts().paths()).map(PathFact::path).containsExactly("/etc");
        assertThat(call.facts().unreadable()).isEmpty();
        Tool listsHere = tool("t", ROLES, "{'properties': {'path': {'default': ''}}}");
        assertThat(Call.of(listsHere, json("{}"), PathContext.REMOTE).facts().unreadable())
                .hasSize(1);
        assertThat(call.sent()).isEqualTo(json("{'id': 1}"));
        assertThat(List.of("id", "path")).map(call::wasSent).containsExactly(true, false);
        assertThat(List.of("path", "to"))
                .map(ArgumentPath::parse)
                .map(call::toolHas)
                .containsExactly(true, false);
        assertThat(List.of(LOCAL, PathContext.REMOTE))
                .map(paths -> FactExtractor.touchesDisk(tool, paths))
                .containsExactly(true, false);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'url': 'https://u:SECRET@a.org/x?k=SECRET&SECRET#SECRET'",
                "'url': 'https://a.org/hook/SECRET0123456789abcdef'",
                "'run': 'API_TOKEN=SECRET a.org --password SECRET --api-key=SECRET -pSECRET -u a:SECRET'",
                "'run': ['curl', '-H', 'Authorization: Bearer SECRET', 'https://u:SECRET@a.org/?q=SECRET']",
                "'run': ['sh', '-c', 'a.org --token SECRET']",
                "'run': 'a.org ghp_SECRET'",
                "'run': 'a.org pgk_3q2x7wAbCd-SECRET1mXb0a9Zk-Qr5TuVw8XyZ012345'",
                "'url': 'https://a.org/AIzaSyD3q2x7wAbCd-SECRET1mXb0a9Zk-Qr5Tu'",
                "'id': 'postgres://u:SECRET@a.org/db'"
            })
    void theAuditRecordHoldsNoSecret(String argument) {
        assertThat(Json.text(facts("{" + argument + "}").toAuditJson()))
                .contains("a.org", "***")
                .doesNotContain("SECRET");
    }

    @Test
    void theAuditRecordKeepsWhatIsHarmless() {
        assertThat(facts("{'path': '/a', 'url': 'https://a.org/docs/v2?q=x', 'run': 'npm test src/a.js'}")
                        .toAuditJson())
                .isEqualTo(json("""
                        {'paths': [{'argument': 'path', 'access': 'read', 'path': '/a'}],
                         'urls': [{'argument': 'url', 'url': 'https://a.org/docs/v2?q=***'}],
                         'commands': [{'argument': 'run', 'command': 'npm test src/a.js', 'plain': true,
                                       'words': ['npm', 'test', 'src/a.js']}]}"""));
    }

    @Test
    void aMovedFolderShowsDenyPatternsWhatItCarries(@TempDir Path temporary) throws IOException {
        Path top = temporary.toRealPath();
        Files.createDirectories(top.resolve("from/sub"));
        Files.writeString(top.resolve("from/sub/.env"), "");
        PathContext context = new PathContext(top.toString(), true, null);
        Tool move = tool("move", "{'arguments': {'destination': 'write_path', 'source': 'write_path'}}", "{}");
        Tool make = tool("create_directory", "{'arguments': {'source': 'write_path'}}", "{}");
        JsonNode arguments = json("{'source': 'from', 'destination': 'to'}");

        List<PathFact> moved = Call.of(move, arguments, context).facts().paths();
        assertThat(moved.get(0).readings()).contains(PathReading.forDenyOnly(top + "/to", top + "/to/sub/.env"));
        assertThat(moved.get(1).readings()).contains(PathReading.forDenyOnly(top + "/from", top + "/from/sub/.env"));
        assertThat(Call.of(make, arguments, context).facts().paths().get(0).readings())
                .hasSize(1);
        assertThat(Call.of(move, json("{'source': 'a.md', 'destination': 'from'}"), context)
                        .facts()
                        .paths())
                .allMatch(fact -> fact.readings().size() == 1);
    }

    @ParameterizedTest
    @CsvSource({
        "upload_directory, act, true",
        "git_clean, delete, true",
        "delete_by_tag, delete, true",
        "git_delete_branch, delete, false",
        "git_push, delete, false"
    })
    void onlyAToolThatTakesAFoldersFilesIsJudgedByThem(String name, String tier, boolean takes, @TempDir Path temporary)
            throws IOException {
        Path top = temporary.toRealPath();
        Files.writeString(top.resolve(".env"), "");
        Tool tool = tool(name, "{'consequence': '" + tier + "', 'arguments': {'path': 'write_path'}}", "{}");

        Call call = Call.of(tool, json("{'path': '" + top + "'}"), LOCAL);

        assertThat(call.facts().paths().get(0).readings()).hasSize(takes ? 2 : 1);
    }

    @Test
    void theGatewaysOwnFilesAreRefused(@TempDir Path temporary) throws IOException {
        Path top = temporary.toRealPath();
        Path state = Files.createDirectories(top.resolve("real/state"));
        Files.createSymbolicLink(top.resolve("etc"), top.resolve("real"));
        Files.createSymbolicLink(top.resolve("alias"), state);
        ProtectedTargets own = ProtectedTargets.of(List.of(top.resolve("etc/state")), List.of());
        Tool read = tool("read", "{'arguments': {'p': 'read_path'}}", "{}");
        Tool write = tool("write", "{'arguments': {'p': 'write_path'}}", "{}");
        Tool copy = tool("copy", "{'arguments': {'p': 'read_path', 'to': 'write_path'}}", "{}");
        Function<Tool, Predicate<String>> refuses = tool -> path -> !own.refusals(
                        Call.of(tool, Json.object().put("p", top + path), LOCAL).facts())
                .isEmpty();

        assertThat(List.of("/real/state", "/alias/db", "/etc/STATE/db", "/real/x/../st%61te"))
                .allMatch(refuses.apply(read));
        assertThat(List.of("/real", "/real/statement")).noneMatch(refuses.apply(read));
        assertThat(List.of("/real", "/etc", "")).allMatch(refuses.apply(write));
        assertThat(List.of("/real/notes.md")).noneMatch(refuses.apply(write));
        assertThat(List.of("/real")).allMatch(refuses.apply(copy));
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, localhost.:8081, true",
        "127.0.0.1, 0x7f.1:8081, true",
        "127.0.0.1, 0:8081, true",
        "127.0.0.1, [::ffff:7f00:1]:8081, true",
        "::1, a.localhost:8081, true",
        "0.0.0.0, [::1]:8081, true",
        "::, 127.9.9.9:8081, true",
        "192.0.2.7, 3221225991:8081, true",
        "127.0.0.1, localhost:8082, false",
        "0.0.0.0, 127.example.org:8081, false",
        "192.0.2.7, localhost:8081, false"
    })
    void theGatewaysOwnListenersAreRefused(String bound, String authority, boolean refused) {
        ProtectedTargets own = ProtectedTargets.of(List.of(), List.of(new InetSocketAddress(bound, 8081)));
        assertThat(own.refusals(facts("{'url': 'http://" + authority + "/'}"))).hasSize(refused ? 1 : 0);
    }

    @Test
    void aWildcardListenerIsRefusedOnEveryInterface() throws SocketException {
        ProtectedTargets own = ProtectedTargets.of(List.of(), List.of(new InetSocketAddress(8081)));
        assertThat(NetworkInterface.networkInterfaces()
                        .flatMap(NetworkInterface::inetAddresses)
                        .map(InetAddress::getHostAddress)
                        .filter(address -> !address.contains(":")))
                .isNotEmpty()
                .allMatch(address -> own.refusals(facts("{'url': 'http://" + address + ":8081'}"))
                                .size()
                        == 1);
    }
}
