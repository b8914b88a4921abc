package dev.plangate.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.io.Wakeups;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Audience;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NotedAudienceTest {
    @AutoClose
    private final EventLoops loops = new EventLoops();

    private final EventLoop loop = loops.next();
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final CompletableFuture<RawObject> committed = new CompletableFuture<>();
    private final NotedAudience audience = new NotedAudience(
            (method, params) -> method.equals("queued") ? committed : CompletableFuture.completedFuture(params),
            new Audience() {
                @Override
                public CompletableFuture<?> tell(Message.Notification notification, boolean patient) {
                    hear(notification.method());
                    return Futures.done();
                }

                @Override
                public CompletableFuture<Message.Response> ask(String method, RawObject params) {
                    throw new AssertionError("nothing is asked");
                }
            });

    /** The journal commits on the caller's thread, so what the server says next need not wait for the writer. */
    @Test
    void nothingOvertakesANotificationThatTheWriterHasPassedOn() {
        tell("queued");

        Wakeups.together(() -> {
            committed.complete(RawObject.EMPTY);
            CompletableFuture.runAsync(
                            () -> {
                                tell("journalled");
                                hear(audience.after(CompletableFuture.completedFuture("result"))
                                        .join());
                            },
                            task -> new Thread(task).start())
                    .join();
        });
        loop.submit(() -> {}).syncUninterruptibly();

        assertThat(heard).containsExactly("queued", "journalled", "result");
    }

    private void tell(String method) {
        var unused = audience.tell(new Message.Notification(method, RawObject.EMPTY), false);
    }

    private void hear(String what) {
        EventLoops.runOn(loop, () -> heard.add(what));
    }
}
