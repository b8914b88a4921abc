package dev.plangate.protocol;

import dev.plangate.io.Body;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the {@code message} events out of a stream of server-sent events, however its bytes are split. */
public final class EventStreamDecoder implements AutoCloseable {
    private static final int LONGEST_KEPT = 1024;
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

    private enum Place {
        NAME,
        VALUE_START,
        VALUE
    }

    private final Supplier<Body> bodies;
    private final Consumer<Body> events;
    private final StringBuilder name = new StringBuilder();
    private final StringBuilder value = new StringBuilder();
    private String type = "";
    private @Nullable String nextEventId;
    private @Nullable String lastEventId;
    private @Nullable Duration retry;
    private Consumer<String> endpoints = url -> {};
    private Place place = Place.NAME;
    private String field = "";
    private boolean atStart = true;
    private boolean afterCarriageReturn;
    private @Nullable Body data;

    /** {@code events} becomes the owner of each body that it is given. */
    public EventStreamDecoder(Supplier<Body> bodies, Consumer<Body> events) {
        this.bodies = bodies;
        this.events = events;
    }

    /** Hears the {@code endpoint} event of the HTTP+SSE transport. */
    public EventStreamDecoder onEndpoint(Consumer<String> listener) {
        endpoints = listener;
        return this;
    }

    /** Where the stream can be resumed, if its server said. */
    public @Nullable String lastEventId() {
        return lastEventId;
    }

    /** How long its server wants a client to wait before it resumes, if it said. */
    public @Nullable Duration retry() {
        return retry;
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
        if (next == ':') {
            startValue();
            return;
        }
        keep(name, next);
        if (atStart && BYTE_ORDER_MARK.contentEquals(name)) {
            atStart = false;
            name.setLength(0);
        }
    }

    private void startValue() {
        field = name.toString();
        place = Place.VALUE_START;
        if (field.equals("data") && data == null) {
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
        } else {
            for (int i = start; i < end; i++) {
                keep(value, bytes.get(i));
            }
        }
    }

    private void endLine() {
        if (place != Place.NAME) {
            endField(value.toString());
        } else if (name.isEmpty()) {
            endEvent();
        } else {
            // A name without a colon has an empty value.
            startValue();
            endField("");
        }
        atStart = false;
        place = Place.NAME;
        name.setLength(0);
        value.setLength(0);
    }

    private void endField(String text) {
        if (field.equals("event")) {
            type = text;
        } else if (field.equals("id")) {
            // It goes back in a header, so one that could not is no id.
            boolean usable = text.length() < LONGEST_KEPT && text.chars().allMatch(c -> c >= ' ' && c <= '~');
            nextEventId = usable && !text.isBlank() ? text.strip() : null;
        } else if (field.equals("retry")
                && !text.isEmpty()
                && text.length() < 10
                && text.chars().allMatch(Character::isDigit)) {
            retry = Duration.ofMillis(Long.parseLong(text));
        }
    }

    private void endEvent() {
        String ended = type;
        type = "";
        lastEventId = nextEventId;
        Body event = data;
        if (event != null && !isBlank(event) && (ended.isEmpty() || ended.equals("message"))) {
            data = null;
            events.accept(event);
            return;
        }
        close();
        if (event != null && ended.equals("endpoint")) {
            endpoints.accept(event.text().strip());
        }
    }

    private static boolean isBlank(Body event) {
        for (int i = 0; i < event.length(); i++) {
            byte next = event.array()[i];
            if (next != ' ' && next != '\t' && next != '\n') {
                return false;
            }
        }
        return true;
    }

    private static void keep(StringBuilder text, byte next) {
        if (text.length() < LONGEST_KEPT) {
            text.append((char) (next & 0xFF));
        }
    }
}
