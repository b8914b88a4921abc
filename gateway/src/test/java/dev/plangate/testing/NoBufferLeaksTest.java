package dev.plangate.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class NoBufferLeaksTest {
    @Test
    void seesABufferThatWasNeverReleased() {
        Logger detector = (Logger) LoggerFactory.getLogger(ResourceLeakDetector.class);
        detector.setAdditive(false);
        try {
            ByteBufAllocator.DEFAULT.directBuffer().writeByte(1);
            await().untilAsserted(() -> assertThat(NoBufferLeaks.takeLeaks()).hasSize(1));
        } finally {
            detector.setAdditive(true);
        }
    }
}
