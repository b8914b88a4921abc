package dev.plangate.cli;

import static dev.plangate.cli.CommandResult.plangate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.config.SigningKeyFile;
import dev.plangate.config.SigningKeys;
import dev.plangate.decision.Agent;
import dev.plangate.key.SigningKey;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.plan.SignedPlan;
import dev.plangate.plan.Step;
import dev.plangate.plan.Verification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class PlanSignCommandTest {
    private static final Path EXAMPLE = Path.of(System.getProperty("plangate.root"), "config/plan.json");

    @TempDir
    Path folder;

    private CommandResult sign(String settings, Path plan, String... options) throws IOException {
        Path file = Files.writeString(
                folder.resolve("plangate.yaml"), "name: edge\nagents: {builder: {key: '${UNSET}'}}\n" + settings);
        return plangate(
                Stream.concat(Stream.of("plan", "sign", plan, "--agent", "builder", "-c", file), Stream.of(options))
                        .toArray());
    }

    private SignedPlan verified(String token) {
        SigningKey key = SigningKeys.load(new SigningKeyFile(folder.resolve("state/signing.pem"), false))
                .signer();
        Verification verification = new PlanVerifier(
                        "edge", List.of(key.verifyingKey()), List.of(), PlanLimits.DEFAULT, Instant.EPOCH)
                .verify(token, new Agent("builder", List.of(), null), Instant.now());
        assertThat(verification).isInstanceOf(Verification.Valid.class);
        return ((Verification.Valid) verification).plan();
    }

    @Test
    void printsOnlyATokenThatTheGatewayAccepts() throws IOException {
        CommandResult result = sign("", EXAMPLE).succeeded();

        assertThat(result.out()).hasLineCount(1);
        assertThat(result.err()).isEmpty();
        assertThat(verified(result.out().strip()).steps()).extracting(Step::id).containsExactly("read", "write");
    }

    @Test
    void carriesAChosenIdAndApprover() throws IOException {
        JsonNode printed = sign("", EXAMPLE, "--id", "change-7", "--approver", "lead", "--json")
                .json();

        SignedPlan plan = verified(printed.get("token").stringValue());
        assertThat(plan.id()).isEqualTo("change-7").isEqualTo(printed.get("id").stringValue());
        assertThat(plan.approver()).isEqualTo("lead");
        assertThat(plan.expiry()).hasToString(printed.get("expires").stringValue());
    }

    @Test
    void aWrongPlanNamesItsLineAndMakesNoKey() throws IOException {
        Path typo = Files.writeString(
                folder.resolve("typo.json"), Files.readString(EXAMPLE).replace("under", "undr"));

        sign("", typo).isBadInput("typo.json:10: steps[0].arguments.path.undr");
        sign("plans: {max_lifetime: 30m}", EXAMPLE).isBadInput("plan.json:3: expires_in");
        sign("limits: {plan_steps: 1}", EXAMPLE).isBadInput("plan.json:4: steps");
        sign("", EXAMPLE, "--id", " ").isBadInput("--id: a name has");

        assertThat(folder.resolve("state")).doesNotExist();
    }

    @Test
    void notesAServerThatTheConfigurationLacks() throws IOException {
        assertThat(sign("servers: {file: {}}", EXAMPLE).succeeded().err())
                .contains("no server \"files\"; did you mean \"file\"?")
                .hasLineCount(1);
        assertThat(sign("servers: {files: {}}", EXAMPLE).succeeded().err()).isEmpty();
    }

    @Test
    void saysWhenATokenCannotTravelInAHeader() throws IOException {
        assertThat(sign("limits: {header_bytes: 100}", EXAMPLE).succeeded().err())
                .contains("params._meta");
    }
}
