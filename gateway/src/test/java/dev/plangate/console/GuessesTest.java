package dev.plangate.console;

import static io.netty.util.NetUtil.createInetAddressFromIpAddressString;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.store.TestClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class GuessesTest {
    private final TestClock clock = new TestClock();
    private final Guesses guesses = new Guesses(clock);

    @Test
    void theDelayGrowsToABoundAndIsForgotten() {
        guess("192.0.2.1", Guesses.FREE);
        assertThat(delay("192.0.2.1")).isZero();
        guess("192.0.2.1", 1);
        assertThat(delay("192.0.2.1")).isEqualTo(Guesses.STEP);
        guess("192.0.2.1", 1000);
        assertThat(delay("192.0.2.1")).isEqualTo(Guesses.LONGEST_DELAY);
        assertThat(delay("192.0.2.2")).isZero();

        clock.advance(Guesses.MEMORY);
        assertThat(delay("192.0.2.1")).isZero();
    }

    @Test
    void anIpv6NetworkCountsAsOneAddress() {
        guess("2001:db8::1", Guesses.FREE + 1);

        assertThat(delay("2001:db8::2")).isPositive();
        assertThat(delay("2001:db8:0:1::1")).isZero();
    }

    private void guess(String address, int times) {
        for (int i = 0; i < times; i++) {
            guesses.countWrong(createInetAddressFromIpAddressString(address));
        }
    }

    private Duration delay(String address) {
        return guesses.delay(createInetAddressFromIpAddressString(address));
    }
}
