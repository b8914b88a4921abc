package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.Tool;
import dev.plangate.document.Json;
import dev.plangate.grant.Policies;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallCostTest {
    private static final Tool WRITE = Policies.tool("write", "{arguments: {path: write_path, content: payload}}");
    private static final PathContext ROOTED = new PathContext("/srv", false, "/home/lead");

    @Test
    void manyOrLongTargetsAreCostlyAndAPayloadIsNot() {
        assertThat(isHigh(100, "a")).isTrue();
        assertThat(isHigh(1, "a".repeat(2000))).isTrue();
        assertThat(isHigh(10, "/srv/docs/notes.md")).isFalse();
    }

    @Test
    void aPathThatSwellsWhenItIsCleanedUpIsRefused() {
        assertThatThrownBy(() -> PathReader.read("\ufdfa".repeat(1300) + "%2541", ROOTED))
                .hasMessageContaining("too many ways");
        assertThat(PathReader.read("caf\u00e9/".repeat(800) + "a%20b", ROOTED)).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "a/b.md", "1 a/~/'b", "a/../b", "a/", "a ", "a'", "a%2fb", "a\\b", "file:/a", "a//b"})
    void theShortCutForRelativePathsLosesNoReading(String path) {
        // The dot in this root keeps every path off the short cut.
        PathContext dotted = new PathContext("/srv/.", false, "/home/lead");

        assertThat(PathReader.read(path, ROOTED)).isEqualTo(PathReader.read(path, dotted));
    }

    private static boolean isHigh(int paths, String path) {
        return CallCost.isHigh(
                WRITE,
                Json.object()
                        .put("content", "x".repeat(50_000))
                        .set("path", Json.array(Collections.nCopies(paths, path))));
    }
}
