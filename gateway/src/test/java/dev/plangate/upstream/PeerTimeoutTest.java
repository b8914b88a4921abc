package dev.plangate.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.io.Futures;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PeerTimeoutTest {
    @Test
    void aSilentCallLastsExactlyAsLongAsItsTimeout() {
        EmbeddedChannel clock = new EmbeddedChannel();
        clock.freezeTime();
        SilentWire wire = new SilentWire();
        PendingRequest call = new Peer("silent", listener -> wire, null)
                .send(wire, clock.eventLoop(), Outbound.own("tools/call", RawObject.EMPTY, Duration.ofHours(3)));

        clock.advanceTimeBy(Duration.ofHours(3).toSeconds() - 1, TimeUnit.SECONDS);
        clock.runPendingTasks();
        assertThat(call.reply()).isNotDone();
        assertThat(wire.posted).isEmpty();

        clock.advanceTimeBy(1, TimeUnit.SECONDS);
        clock.runPendingTasks();
        assertThatThrownBy(() -> call.reply().getNow(null)).hasMessageContaining("did not answer within 3h");
        assertThat(wire.posted).containsExactly("notifications/cancelled");
    }

    private static final class SilentWire implements Wire, Wire.Slot {
        private final List<String> posted = new ArrayList<>();

        @Override
        public CompletableFuture<Slot> reserve(EventLoop loop) {
            return CompletableFuture.completedFuture(this);
        }

        @Override
        public CompletableFuture<?> post(Message message) {
            posted.add(((Message.Notification) message).method());
            return Futures.done();
        }

        @Override
        public CompletableFuture<?> close() {
            return Futures.done();
        }

        @Override
        public void send(byte[] request, PendingRequest pending) {}

        @Override
        public void release() {}
    }
}
