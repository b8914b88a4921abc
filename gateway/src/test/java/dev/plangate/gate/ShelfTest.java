package dev.plangate.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ShelfTest {
    private final EmbeddedChannel time = new EmbeddedChannel();
    private final List<String> dropped = new ArrayList<>();
    private final Shelf<String> shelf = new Shelf<>(2, dropped::add);

    private void put(String agent, String value) {
        shelf.put(agent, value, value, 1, Duration.ofMinutes(15), time.eventLoop());
    }

    private void pass(int minutes) {
        time.advanceTimeBy(minutes, TimeUnit.MINUTES);
        time.runScheduledPendingTasks();
    }

    @Test
    void givesAThingOnceAndOnlyToItsAgent() {
        put("builder", "a");

        assertThat(shelf.take("tester", "a", any -> true)).isEmpty();
        assertThat(shelf.take("builder", "a", any -> false)).isEmpty();
        assertThat(shelf.take("builder", "a", any -> true)).contains("a");
        assertThat(shelf.take("builder", "a", any -> true)).isEmpty();
        pass(16);
        assertThat(dropped).isEmpty();
    }

    @Test
    void dropsWhatHasExpired() {
        put("builder", "a");

        pass(14);
        assertThat(shelf.get("builder", "a")).contains("a");
        pass(2);
        assertThat(shelf.get("builder", "a")).isEmpty();
        assertThat(dropped).containsExactly("a");
    }

    @Test
    void aFullRoomLosesItsOwnOldest() {
        put("tester", "theirs");
        List.of("a", "b", "c").forEach(value -> put("builder", value));

        assertThat(dropped).containsExactly("a");
        assertThat(shelf.all("builder")).containsExactly("b", "c");
        assertThat(shelf.all("tester")).containsExactly("theirs");
    }
}
