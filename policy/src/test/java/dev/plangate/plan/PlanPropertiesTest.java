package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.key.SigningKey;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;

class PlanPropertiesTest {
    private static final Tool READ = Cases.tool("t", "{arguments: {paths: 'read_path'}}", "{paths: {}}");

    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);
    private static final Agent BUILDER = new Agent("builder", List.of(), null);
    private static final SigningKey KEY = SigningKey.generate();
    private static final PlanVerifier VERIFIER =
            new PlanVerifier("plangate", List.of(KEY.verifyingKey()), List.of(), PlanLimits.DEFAULT, Instant.EPOCH);
    private static final String TOKEN = new PlanSigner("plangate", KEY)
            .sign(
                    PlanDraft.read(Loose.field("{steps: [" + Cases.step("a", "t", "") + "]}"), PlanLimits.DEFAULT),
                    "builder",
                    null,
                    NOW)
            .token();

    @Property(seed = "1", tries = 500)
    void underAgreesWithTheJdkOnEveryItem(@ForAll("paths") List<String> paths) {
        Path root = Path.of("/srv/docs");
        boolean allInside =
                paths.stream().allMatch(path -> root.resolve(path).normalize().startsWith(root));

        Match match = Cases.match(
                "arguments: {paths: {under: '/srv/docs'}}",
                Cases.call(READ, "{paths: ['" + String.join("','", paths) + "']}"));

        assertThat(match instanceof Match.Covered).isEqualTo(allInside);
    }

    @Property(seed = "2", tries = 500)
    void noEditOfATokenPasses(
            @ForAll @IntRange(max = 1000) int fromEnd, @ForAll @CharRange(from = '!', to = '~') char replacement) {
        StringBuilder edited = new StringBuilder(TOKEN);
        edited.setCharAt(TOKEN.length() - 1 - fromEnd % TOKEN.length(), replacement);
        assertThat(VERIFIER.verify(TOKEN, BUILDER, NOW)).isInstanceOf(Verification.Valid.class);

        Verification verification = VERIFIER.verify(edited.toString(), BUILDER, NOW);

        assertThat(verification instanceof Verification.Valid).isEqualTo(TOKEN.contentEquals(edited));
    }

    @Provide
    Arbitrary<List<String>> paths() {
        return Arbitraries.of("..", ".", "a", "docs", "docs-old", "srv", "..a")
                .list()
                .ofMinSize(1)
                .ofMaxSize(5)
                .flatMap(parts ->
                        Arbitraries.of("", "/srv/", "/srv/docs/").map(start -> start + String.join("/", parts)))
                .list()
                .ofMinSize(1)
                .ofMaxSize(2);
    }
}
