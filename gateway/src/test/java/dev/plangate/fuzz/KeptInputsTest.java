package dev.plangate.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeptInputsTest {
    @ParameterizedTest
    @EnumSource
    void seedsAndPastFindingsPass(Target target) {
        Primer primer = Primer.of(target);
        assertThat(primer.words()).isNotEmpty();
        assertThat(primer.inputs()).isNotEmpty();
        for (byte[] input : primer.inputs()) {
            assertThatCode(() -> target.check(input)).as(Primer.escape(input)).doesNotThrowAnyException();
            assertThat(Primer.unescape(Primer.escape(input))).isEqualTo(input);
        }
    }
}
