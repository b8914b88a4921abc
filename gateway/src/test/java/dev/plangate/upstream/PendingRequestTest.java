package dev.plangate.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.io.Body;
import dev.plangate.io.BufferBudget;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PendingRequestTest {
    private final BufferBudget budget = new BufferBudget(1200, 100, 300);

    @Test
    void resultsThatAHostLeavesUnreadCostOnlyItsOwnAgent() {
        Reply unread = answered("slow").join();

        assertThatThrownBy(answered("slow")::join)
                .cause()
                .hasMessageContaining("unread results fill its share of limits.buffered_bytes (450 of 1200)")
                .isInstanceOfSatisfying(
                        UpstreamException.class,
                        failure -> assertThat(failure.fate()).isEqualTo(UpstreamException.Fate.WITHHELD));
        answered("other").join().close();
        unread.close();
        answered("slow").join().close();
        assertThat(budget.used()).isZero();
    }

    private CompletableFuture<Reply> answered(String agent) {
        PendingRequest request =
                new PendingRequest(1, new Outbound("tools/call", RawObject.EMPTY, Map.of(), null, agent, "s", null));
        Body body = new Body(300, budget.forResult());
        body.append(ByteBuffer.allocate(300));
        if (!request.answer(new Message.Result(RawJson.of(1), RawObject.EMPTY), body)) {
            body.close();
        }
        return request.reply();
    }
}
