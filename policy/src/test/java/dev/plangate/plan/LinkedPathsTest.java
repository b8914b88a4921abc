package dev.plangate.plan;

import static dev.plangate.plan.Cases.assertFault;
import static dev.plangate.plan.Cases.match;
import static dev.plangate.plan.Cases.plan;
import static dev.plangate.plan.Cases.step;
import static dev.plangate.plan.Cases.tool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server's root, {@code docs}, is a link to {@code real}. In each row {@code @} is the folder that holds both. */
class LinkedPathsTest {
    private static final Tool DECLARED = tool("t", "{arguments: {x: 'write_path'}}", "{x: {}}");
    private static final Tool UNDECLARED = tool("t", "{}", "{x: {}}");

    private static Path base;
    private static PathContext local;

    @BeforeAll
    static void layOut(@TempDir Path folder) throws IOException {
        base = folder.toRealPath();
        Path real = Files.createDirectories(base.resolve("real/sub")).getParent();
        Path outside = Files.createDirectories(base.resolve("outside/deep"));
        Files.createSymbolicLink(base.resolve("docs"), real);
        Files.createSymbolicLink(real.resolve("out"), outside);
        Files.createSymbolicLink(real.resolve("in"), real.resolve("sub"));
        Files.createSymbolicLink(real.resolve("latest.md"), Files.createFile(real.resolve("v2.md")));
        local = new PathContext(base + "/docs", true, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            @/docs      | @/docs/new.md       |
            @/docs      | @/real/new.md       |
            @/docs      | in/new.md           |
            sub         | sub/new/new.md      |
            @/docs      | out/new.md          | /outside/deep/new.md", which is not under
            @/docs      | out/../new.md       | /outside/new.md", which is not under
            sub         | v2.md               | is not under
            """)
    void underFollowsLinksWhateverTheRole(String folder, String value, String fault) {
        assertFault(judge(DECLARED, "{under: '" + folder + "'}", value), fault);
        assertFault(judge(UNDECLARED, "{under: '" + folder + "'}", value), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {equals: '@/docs/v2.md'}       | v2.md             |
            {equals: '@/docs/v2.md'}       | @/real/v2.md      |
            {equals: '@/real/v2.md'}       | v2.md             |
            {equals: '@/docs/latest.md'}   | ./latest.md       |
            {equals: '@/docs/latest.md'}   | @/real/v2.md      | must equal
            {equals: '@/docs/v2.md'}       | latest.md         | must equal
            {equals: '@/docs/v2.md'}       | out/../v2.md      | /outside/v2.md
            {glob: '*/new.md'}             | sub/new.md        |
            {glob: '*/new.md'}             | out/new.md        | must match
            {pattern: '@/docs/.*[.]md'}    | sub/new.md        |
            {pattern: '@/docs/.*[.]md'}    | out/new.md        | /outside/deep/new.md
            """)
    void anHonestNameMayHaveSeveralReadings(String constraint, String value, String fault) {
        assertFault(judge(DECLARED, constraint, value), fault);
    }

    @Test
    void whatAFolderHoldsDoesNotChangeItsName() {
        Tool remove = tool("t", "{consequence: 'delete', arguments: {x: 'write_path'}}", "{x: {}}");

        assertFault(judge(remove, "{equals: '@/real'}", "@/real/"), null);
        assertFault(judge(remove, "{equals: '@/real'}", "@/real/sub"), "must equal");
    }

    @Test
    void saysWhenMatchingNeedsAWorker() {
        SignedPlan under = plan(step("a", "t", "arguments: {x: {under: 'sub'}}"));
        SignedPlan equals = plan(step("a", "t", "arguments: {x: {equals: 'sub'}}"));

        assertThat(PlanMatcher.touchesDisk(under, UNDECLARED, local)).isTrue();
        assertThat(PlanMatcher.touchesDisk(equals, DECLARED, local)).isTrue();
        assertThat(PlanMatcher.touchesDisk(equals, UNDECLARED, local)).isFalse();
        assertThat(PlanMatcher.touchesDisk(under, DECLARED, Cases.DOCS)).isFalse();
    }

    private static Match judge(Tool tool, String constraint, String value) {
        Call call = Call.of(tool, Loose.json("{x: '" + value.replace("@", base.toString()) + "'}"), local);
        return match("arguments: {x: " + constraint.replace("@", base.toString()) + "}", call);
    }
}
