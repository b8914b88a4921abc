package dev.plangate.protocol;

import dev.plangate.io.Body;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the {@code message} events out of a stream of server-sent events, however its bytes are split. */
public final class EventStreamDecoder implements AutoCloseable {
    private static final int LONGEST_KEPT = 32;
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    private enum Place {
        NAME,
        VALUE_START,
        VALUE
    }

    private final Supplier<Body> bodies;
    private final Consumer<Body> events;
    private final StringBuilder name = new StringBuilder();
    private final StringBuilder type = new StringBuilder();
    private Place place = Place.NAME;
    private String field = "";
    private boolean afterCarriageReturn;
    private @Nullable Body data;

    /** {@code events} becomes the owner of each body that it is given. */
    public EventStreamDecoder(Supplier<Body> bodies, Consumer<Body> events) {
        this.bodies = bodies;
        this.events = events;
    }

    /** Throws what {@link Body#append} throws. */
    public void feed(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            byte next = bytes.get(bytes.position());
            boolean secondHalfOfBreak = afterCarriageReturn && next == '\n';
            afterCarriageReturn = next == '\r';
            if (next == '\r' || next == '\n') {
                bytes.get();
                if (!secondHalfOfBreak) {
                    endLine();
                }
            } else if (place == Place.NAME) {
                readName(bytes.get());
            } else if (place == Place.VALUE_START) {
                place = Place.VALUE;
                if (next == ' ') {
                    bytes.get();
                }
            } else {
                readValue(bytes);
            }
        }
    }

    /** Drops an event that never ended, as the standard says to. */
    @Override
    public void close() {
        if (data != null) {
            data.close();
            data = null;
        }
    }

    private void readName(byte next) {
        if (next != ':') {
            keep(name, next);
            return;
        }
        field = name.toString().replace(BYTE_ORDER_MARK, "");
        place = Place.VALUE_START;
        if (field.equals("event")) {
            type.setLength(0);
        } else if (field.equals("data") && data == null) {
            data = bodies.get();
        } else if (field.equals("data") && data != null) {
            data.append(ByteBuffer.wrap(new byte[] {'\n'}));
        }
    }

    private void readValue(ByteBuffer bytes) {
        int start = bytes.position();
        int end = start;
        while (end < bytes.limit() && bytes.get(end) != '\n' && bytes.get(end) != '\r') {
            end++;
        }
        bytes.position(end);
        if (data != null && field.equals("data")) {
            data.append(bytes.slice(start, end - start));
        } else if (field.equals("event")) {
            for (int i = start; i < end; i++) {
                keep(type, bytes.get(i));
            }
        }
    }

    private void endLine() {
        boolean blank = place == Place.NAME && name.isEmpty();
        place = Place.NAME;
        name.setLength(0);
        if (!blank) {
            return;
        }
        boolean isMessage = type.isEmpty() || type.toString().equals("message");
        type.setLength(0);
        Body event = data;
        if (event != null && isMessage && event.length() > 0) {
            data = null;
            events.accept(event);
        } else {
            close();
        }
    }

    private static void keep(StringBuilder text, byte next) {
        if (text.length() < LONGEST_KEPT) {
            text.append((char) (next & 0xFF));
        }
    }
}
