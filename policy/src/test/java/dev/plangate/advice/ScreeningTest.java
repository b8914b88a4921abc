package dev.plangate.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.Consequence;
import dev.plangate.review.Verdict;
import dev.plangate.review.rule.Rule;
import dev.plangate.review.rule.Rulebook;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScreeningTest {
    @ParameterizedTest
    @CsvSource({"READ, false, false", "SEND, true, false", "EXECUTE, false, true", "SECRETS, false, true"})
    void aScopeMakesAToolOutboundOrGated(Screening.Scope scope, boolean outbound, boolean gated) {
        Screening screening = new Screening(Verdict.PASS, Set.of(scope), List.of());

        assertThat(screening.outbound()).isEqualTo(outbound);
        assertThat(screening.needsHumanGate()).isEqualTo(gated);
        assertThat(screening.tighten(Consequence.DELETE)).isEqualTo(Consequence.DELETE);
    }

    @Test
    void aFindingMustBeARuleAndCountsWhateverTheVerdictSays() {
        for (Rule rule : Rulebook.rules()) {
            Screening screening = new Screening(Verdict.PASS, Set.of(), List.of(rule.id()));

            assertThat(screening.tighten(Verdict.PASS)).isEqualTo(rule.blocks() ? Verdict.BLOCK : Verdict.WARN);
            assertThat(screening.tighten(Verdict.BLOCK)).isEqualTo(Verdict.BLOCK);
        }
        assertThatThrownBy(() -> new Screening(Verdict.PASS, Set.of(), List.of("prose")))
                .hasMessageContaining("not in the rulebook");
    }
}
