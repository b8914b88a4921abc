package dev.plangate.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class BufferBudgetTest {
    private final BufferBudget budget = new BufferBudget(1200, 100, 300);

    @Test
    void oneAgentCannotCrowdOutAnother() {
        budget.forRequestOf("greedy").growTo(300);

        assertThatThrownBy(() -> budget.forRequestOf("greedy").growTo(1)).hasMessageContaining("its share");
        budget.forRequestOf("modest").growTo(100);
        assertThat(budget.used()).isEqualTo(400);
    }

    @Test
    void requestsLeaveRoomForAResult() {
        for (String agent : new String[] {"a", "b", "c"}) {
            budget.forRequestOf(agent).growTo(300);
        }

        assertThatThrownBy(() -> budget.forRequestOf("d").growTo(1)).hasMessageContaining("buffered_bytes is 1200");
        budget.forResult().growTo(300);
        assertThatThrownBy(() -> budget.forResult().growTo(1)).isInstanceOf(OverloadedException.class);
    }

    @Test
    void aBodyTakesItsLimitAndNoMoreAndGivesItBackOnce() {
        Body body = new Body(100, budget.forRequestOf("a"));
        body.append(ByteBuffer.allocate(90));
        body.append(ByteBuffer.allocate(10));

        assertThat(budget.used()).isEqualTo(100);
        assertThatThrownBy(() -> body.append(ByteBuffer.allocate(1))).isInstanceOf(BodyTooLargeException.class);
        body.close();
        body.close();
        assertThat(budget.used()).isZero();
    }
}
