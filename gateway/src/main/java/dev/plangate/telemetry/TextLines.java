package dev.plangate.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.encoder.EncoderBase;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** An event's local time, level and message, and then any stack trace. */
final class TextLines extends EncoderBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);

    @Override
    public byte[] encode(ILoggingEvent event) {
        String time = TIME.format(event.getInstant().atZone(ZoneId.systemDefault()));
        String trace = ThrowableProxyUtil.asString(event.getThrowableProxy());
        return String.format("%s %-5s %s%n%s", time, event.getLevel(), event.getFormattedMessage(), trace)
                .getBytes(UTF_8);
    }

    @Override
    public byte[] headerBytes() {
        return new byte[0];
    }

    @Override
    public byte[] footerBytes() {
        return new byte[0];
    }
}
