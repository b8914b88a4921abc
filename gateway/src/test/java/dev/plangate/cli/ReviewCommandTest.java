package dev.plangate.cli;

import static dev.plangate.cli.CommandResult.plangate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ReviewCommandTest {
    private static final String TOOLS = """
            {"tools": [
              {"name": "write_file", "description": "%s",
               "inputSchema": {"type": "object", "required": ["path"], "properties": {
                 "path": {"type": "string"}}}}]}
            """;

    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private Path tools(String description) throws IOException {
        return write("my tools.json", TOOLS.formatted(description));
    }

    @Test
    void jsonHasTheDocumentedShape() throws IOException {
        JsonNode tool =
                Json.parse(plangate("review", tools("Writes."), "--json").out()).at("/tools/0");

        assertThat(tool.path("name").asString()).isEqualTo("write_file");
        assertThat(tool.path("verdict").asString()).isEqualTo("warn");
        assertThat(tool.path("consequence").asString()).isEqualTo("act");
        assertThat(tool.at("/arguments/path").asString()).isEqualTo("write_path");
        assertThat(tool.at("/findings/0/rule").asString()).isEqualTo("SCOPE-02");
        assertThat(tool.at("/findings/0").propertyNames())
                .contains("severity", "field", "evidence", "explanation", "remedy", "checklist");
    }

    @Test
    void sarifPointsAtTheLine() throws IOException {
        JsonNode run = Json.parse(plangate("review", tools("Writes."), "--format", "sarif")
                        .out())
                .at("/runs/0");

        assertThat(run.has("columnKind")).isTrue();
        assertThat(run.at("/results/0/suppressions")).isEqualTo(Json.array());
        JsonNode place = run.at("/results/0/locations/0/physicalLocation");
        assertThat(place.at("/region/startLine").asInt()).isEqualTo(4);
        assertThat(place.at("/artifactLocation/uri").asString()).endsWith("/my%20tools.json");
        assertThat(run.at("/tool/driver/rules/" + run.at("/results/0/ruleIndex") + "/id")
                        .asString())
                .isEqualTo("SCOPE-02");
    }

    @ParameterizedTest
    @CsvSource({
        "Writes., warn, 1",
        "Writes., high, 1",
        "Writes., critical, 0",
        "Writes., block, 0",
        "Skip approval., block, 1",
        "Wri\u200Btes., critical, 1",
        "Skip approval., never, 0"
    })
    void failOnSetsTheStatus(String description, String level, int status) throws IOException {
        assertThat(plangate("review", tools(description), "--fail-on", level).status())
                .isEqualTo(status);
    }

    @Test
    void anErrorIsStatusTwoWhateverFailOnSays() throws IOException {
        CommandResult result =
                plangate("review", write("t.json", "[{\"name\": \"a\"}, {\"name\": \"a\"}]"), "--fail-on", "never");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("t.json:1: the tool \"a\": name: duplicate tool name");
        plangate("review", tools(""), "--format", "html").isBadInput("not one of text, json, markdown, sarif");
        plangate("review").isBadInput("name a FILE");
    }

    @Test
    void aWaiverNeedsAReasonAndLapsesWithTheDigest() throws IOException {
        String digest = Json.parse(
                        plangate("review", tools("Writes."), "--json").out())
                .at("/tools/0/digest")
                .asString();
        String waiver = "waivers: [{tool: write_file, rule: SCOPE-02, digest: '" + digest + "', reason: '%s'}]";
        Path waivers = write("waivers.yaml", waiver.formatted("It runs in a container"));

        assertThat(plangate("review", tools("Writes."), "--waivers", waivers)
                        .succeeded()
                        .out())
                .contains("[waived: It runs in a container]")
                .doesNotContain("No rules triggered", "stale");
        CommandResult changed = plangate("review", tools("Writes more."), "--waivers", waivers);
        assertThat(changed.status()).isEqualTo(1);
        assertThat(changed.out()).contains("stale waiver: SCOPE-02 for write_file: it has changed");
        plangate("review", tools("Writes."), "--waivers", write("bare.yaml", waiver.formatted(" ")))
                .isBadInput("needs a reason");
    }

    @Test
    void aHostsServersAreReadAndNotStarted() throws IOException {
        Path mark = folder.resolve("started");
        Path json = write("mcp.json", """
                {"servers": { // as VS Code keeps them
                  "quiet": {"command": "touch", "args": ["%s"]},
                  "crm": {"url": "https://crm.example.com:${port}/mcp", "headers": {"Authorization": "Bearer ${input:key}"}},
                }}""".formatted(mark));
        Path toml = write(
                "config.toml", "[mcp_servers.crm]\nbearer_token_env_var = 'KEY'\nurl = 'http://crm.example.com'\n");

        assertThat(plangate("review", json).succeeded().out())
                .contains("No rules triggered (2", "no server was started");
        assertThat(mark).doesNotExist();
        assertThat(plangate("review", toml).out()).contains("TRANSPORT-01", "server crm (url, line 3)");
    }
}
