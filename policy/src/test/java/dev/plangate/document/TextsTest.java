package dev.plangate.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The small functions on text that digests, messages and keys rest on. */
class TextsTest {
    @Test
    void whatCouldHideIsSpelledOutAndAllElseStays() {
        assertThat(SafeText.visible("a ~\u007f\n\u202e\u3164\udb40\udc01é"))
                .isEqualTo("a ~\\u007f\\u000a\\u202e\\u3164\\udb40\\udc01é");
        assertThat(SafeText.visibleLines("a\n\t\rb")).isEqualTo("a\n\t\\u000db");
    }

    @ParameterizedTest
    @CsvSource({"abc, abc", "abcd, abc...", "ab😀, ab...", "a😀b, a😀..."})
    void aCutNeverSplitsACharacter(String text, String cut) {
        assertThat(SafeText.shorten(text, 3)).isEqualTo(cut);
    }

    @Test
    void theCanonicalFormNeverChanges() {
        JsonNode value = Json.parse("{\"b\": [1.0, true, null], \"a\": {\"z\": \"é\", \"Z\": 1}}");
        String canonical = "{\"a\":{\"Z\":1,\"z\":\"é\"},\"b\":[1.0,true,null]}";

        assertThat(CanonicalJson.bytes(value)).asString(StandardCharsets.UTF_8).isEqualTo(canonical);
        assertThat(CanonicalJson.digest(value))
                .isEqualTo("02a0f87beae5b199a0392a0d23f35a7cee04c22a42a09af29e8cb68a8ddcb31e");
    }

    @ParameterizedTest
    @CsvSource({"A, a", "Z, z", "\u212a, k", "\u017f, s", "a_0, a_0"})
    void keysFoldAsInTheMostLenientParser(String key, String folded) {
        assertThat(CaseFold.of(key)).isEqualTo(folded);
    }

    @Test
    void aKeyClashesWithAKnownNameOrAnotherKey() {
        assertThat(CaseFold.clash(List.of("Path"), List.of("path"))).isEqualTo(new CaseFold.Clash("Path", "path"));
        assertThat(CaseFold.clash(List.of("x", "X"), List.of())).isEqualTo(new CaseFold.Clash("X", "x"));
        assertThat(CaseFold.clash(List.of("a", "A", "b"), List.of("a", "A"))).isNull();
    }

    @ParameterizedTest
    @CsvSource({"90s, 90s", "120 m, 2h", "1500ms, 1500ms", "0h, 0s", "36500d, 36500d", "36501d,", "5x,", "-1s,"})
    void aDurationIsReadAndWrittenInItsLargestUnit(String text, String written) {
        assertThat(Durations.parse(text).map(Durations::format).orElse(null)).isEqualTo(written);
    }
}
