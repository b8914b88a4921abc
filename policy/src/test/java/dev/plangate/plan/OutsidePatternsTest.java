package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Pattern;
import dev.plangate.contract.ArgumentSchema;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

@Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OutsidePatternsTest {
    @ParameterizedTest
    @ValueSource(strings = {"\u1c80", "\\x{1C88}", "[a-\uffff]", "[^\\t-\\x{2000}]"})
    void lettersThatRe2jCannotFoldAreRefusedOnlyWhenCaseIsIgnored(String pattern) {
        assertThatThrownBy(() -> constraint("(?i)" + pattern)).hasMessageContaining("U+1C80");
        assertThat(schema("(?i)" + pattern).notes()).singleElement().asString().contains("is skipped");
        assertThat(constraint(pattern).pattern()).isEqualTo(pattern);
        assertThat(schema(pattern).notes()).isEmpty();
    }

    @Test
    void aSchemaCannotSpellThemWithItsOwnEscapes() {
        assertThat(schema("(?i)[\\u0080-\\uffff]").notes()).hasSize(1);
        assertThat(schema("(?i)[\\u0080-\\u04ff]").notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u0432", "\\p{Cyrillic}", "\\PL", "\\W", "[^a]", "[\\pL\\D]"})
    void textThatHoldsThemIsMatchedInTime(String pattern) {
        assertThat(constraint("(?i)(?:" + pattern + "|\\pL)+b").matches("\u1c80\u1c88a"))
                .isFalse();
    }

    @Test
    void groupsNestOnlySoDeep() {
        assertThat(constraint("(".repeat(100) + "a" + ")".repeat(100)).matches("a"))
                .isTrue();
        assertThatThrownBy(() -> constraint("(".repeat(101) + "a" + ")".repeat(101)))
                .hasMessageContaining("100 deep");
    }

    private static Pattern constraint(String pattern) {
        return Patterns.compile(
                Field.root(Json.object().put("pattern", pattern)).get("pattern"));
    }

    private static ArgumentSchema schema(String pattern) {
        ObjectNode schema = Json.object().put("type", "object");
        schema.putObject("properties").putObject("a").put("pattern", pattern);
        return ArgumentSchema.compile(schema);
    }
}
