package dev.plangate.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.netty.channel.EventLoop;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WakeupsTest {
    @AutoClose
    private final EventLoops loops = new EventLoops();

    private final EventLoop loop = loops.next();
    private final List<String> ran = new CopyOnWriteArrayList<>();

    @Test
    void aLoopWakesOthersAfterItsTurnAndAnyOtherThreadAtOnce() {
        Wakeups.afterThisTurn(() -> ran.add("at once"));
        assertThat(ran).containsExactly("at once");

        loop.submit(() -> {
                    Wakeups.afterThisTurn(() -> ran.add("woken"));
                    ran.add("rest of the turn");
                })
                .syncUninterruptibly();
        drain();

        assertThat(ran).containsExactly("at once", "rest of the turn", "woken");
    }

    @Test
    void gatheredTasksArriveAtTheEndInOrderWhateverFails() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Wakeups.together(() -> {
                    EventLoops.runOn(loop, () -> ran.add("first"));
                    EventLoops.runOn(loop, WakeupsTest::fail);
                    EventLoops.runOn(loop, () -> ran.add("second"));
                    drain();
                    assertThat(ran).isEmpty();
                    fail();
                }));
        EventLoops.runOn(loop, () -> ran.add("alone"));
        drain();

        assertThat(ran).containsExactly("first", "second", "alone");
    }

    @Test
    void aStoppedLoopDoesNotFailTheSender() {
        loops.close();

        Wakeups.together(() -> EventLoops.runOn(loop, () -> ran.add("late")));

        assertThat(ran).isEmpty();
    }

    private void drain() {
        loop.submit(() -> {}).syncUninterruptibly();
    }

    private static void fail() {
        throw new IllegalStateException("on purpose");
    }
}
