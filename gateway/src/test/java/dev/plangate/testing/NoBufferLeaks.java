package dev.plangate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Fails any test class after which Netty reports a leaked buffer. JUnit finds it as a service. */
public final class NoBufferLeaks implements AfterAllCallback {
    private static final List<String> LEAKS = new CopyOnWriteArrayList<>();

    static {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        AppenderBase<ILoggingEvent> collector = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                if (event.getFormattedMessage().startsWith("LEAK")) {
                    LEAKS.add(event.getFormattedMessage());
                }
            }
        };
        collector.start();
        ((Logger) LoggerFactory.getLogger(ResourceLeakDetector.class)).addAppender(collector);
    }

    @Override
    public void afterAll(ExtensionContext context) throws InterruptedException {
        assertThat(takeLeaks()).as("leaked buffers").isEmpty();
    }

    /** Netty learns of a leak after a collection, and reports it at the next allocation. */
    static List<String> takeLeaks() throws InterruptedException {
        System.gc();
        Thread.sleep(20);
        ByteBufAllocator.DEFAULT.directBuffer().release();
        List<String> found = List.copyOf(LEAKS);
        LEAKS.clear();
        return found;
    }
}
