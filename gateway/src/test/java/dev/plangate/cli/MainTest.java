package dev.plangate.cli;

import static dev.plangate.cli.CommandResult.plangate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Document;
import dev.plangate.document.Sha256;
import dev.plangate.key.KeySet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class MainTest {
    @TempDir
    Path folder;

    @Test
    void sharedOptionsStandBeforeOrAfterTheCommand() throws IOException {
        Path file = Files.writeString(folder.resolve("a.yaml"), "name: caf\u00e9");

        assertThat(List.of(
                        plangate("-c", file, "--json", "check"),
                        plangate("check", "-c", file, "--json"),
                        plangate("--json", "check", "--config", file)))
                .allSatisfy(result ->
                        assertThat(result.json().get("name").stringValue()).isEqualTo("caf\u00e9"));
    }

    @Test
    void givesHelpAndTheVersion() {
        assertThat(plangate("--help").succeeded().out()).contains("check", "init", "keys", "plan");
        assertThat(plangate("plan", "sign", "-h").succeeded().out()).contains("--agent", "--config");
        assertThat(plangate("--version").succeeded().out()).startsWith("plangate ");
    }

    @Test
    void theQuickOverviewIsTheSameAsTheFullOne() {
        assertThat(plangate("--help").out())
                .isEqualTo(plangate("--json", "--help").out());
    }

    @Test
    void completionKnowsNestedCommandsAndTheirOptionsInAFixedOrder() {
        assertThat(plangate("completion").succeeded().out())
                .contains(
                        "_picocli_plangate_audit_verify",
                        "--jwks",
                        "'--agent' '--consequence' '--decision' '--format' '--id' '--person'");
    }

    @ParameterizedTest
    @CsvSource({
        "'', Commands:",
        "chekc, plangate check",
        "keys, new",
        "plan sign a.json, --agent",
        "check --nope, --nope"
    })
    void badUsageExitsTwoWithAHint(String words, String hint) {
        CommandResult result = plangate(
                Stream.of(words.split(" ")).filter(word -> !word.isEmpty()).toArray());

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains(hint).doesNotContain("Exception");
    }

    @Test
    void refusesAnArgumentThatTheLocaleGarbled() {
        plangate("init", "-c", folder.resolve("a.yaml"), "--", "run", "caf\uFFFD")
                .isBadInput("LC_ALL");
        plangate("init", "-c", folder.resolve("a.yaml"), "--", "run", "caf\u00e9")
                .succeeded();
    }

    @Test
    void aMissingConfigurationPointsToInit() {
        plangate("check", "-c", folder.resolve("none.yaml")).isBadInput("plangate init");
    }

    @Test
    void keysNewPrintsAFreshKeyAndItsDigest() {
        JsonNode first = plangate("keys", "new", "--json").json();
        JsonNode second = Document.parse(
                        Path.of("out"), plangate("keys", "new").succeeded().out())
                .root();

        assertThat(first).isNotEqualTo(second);
        assertThat(List.of(first, second)).allSatisfy(printed -> {
            assertThat(printed.get("key").stringValue()).matches("pgk_[\\w-]{43}");
            assertThat(printed.get("key_sha256").stringValue())
                    .isEqualTo(Sha256.hex(printed.get("key").stringValue()));
        });
    }

    @Test
    void keysNewWritesASigningKeyOnlyOnce() throws IOException {
        Path file = folder.resolve("keys/signing.pem");
        JsonNode jwk =
                plangate("keys", "new", "--signing", file, "--json").json().get("jwk");

        plangate("keys", "new", "--signing", file).isBadInput("already exists");

        assertThat(KeySet.fromPem(Files.readString(file))
                        .signer()
                        .verifyingKey()
                        .toJwk())
                .isEqualTo(jwk);
    }
}
