package dev.plangate.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.io.Body;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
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

    @Test
    void aServerEndsASubscriptionByCancellingItButCannotEndACallSo() {
        EmbeddedChannel clock = new EmbeddedChannel();
        SilentWire wire = new SilentWire();
        Peer peer = new Peer("silent", listener -> wire, new Deaf());
        List<PendingRequest> requests = Stream.of("subscriptions/listen", "tools/call")
                .map(method ->
                        peer.send(wire, clock.eventLoop(), Outbound.own(method, RawObject.EMPTY, Duration.ofHours(3))))
                .toList();

        for (PendingRequest request : requests) {
            RawObject params = RawObject.EMPTY.with("requestId", RawJson.of(request.id()));
            peer.onMessages(List.of(new Message.Notification("notifications/cancelled", params)), new Body(0), null)
                    .join();
        }

        assertThat(requests.get(0).reply()).isCompletedExceptionally();
        assertThat(requests.get(1).reply()).isNotDone();
    }

    private static final class Deaf implements Peer.Events {
        @Override
        public CompletableFuture<?> onNotification(Message.Notification notification, PendingRequest cause) {
            return Futures.done();
        }

        @Override
        public CompletableFuture<?> onRequest(Message.Request request, PendingRequest cause) {
            return Futures.done();
        }

        @Override
        public void onLost(String why) {}

        @Override
        public void onUnreachable(String why) {}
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
