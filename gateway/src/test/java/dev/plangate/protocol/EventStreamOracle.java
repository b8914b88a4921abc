package dev.plangate.protocol;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import dev.plangate.io.Body;
import dev.plangate.io.BufferBudget;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Server-sent events in chunks of any size, against the HTML Standard's steps on the whole text. */
public final class EventStreamOracle {
    private static final BufferBudget BUDGET = BufferBudget.apart(Integer.MAX_VALUE, "events");

    private record Heard(List<String> messages, String lastEventId, Duration retry) {}

    private EventStreamOracle() {}

    public static void check(Input input) {
        Heard whole = decode(input.bytes(), Integer.MAX_VALUE);
        Expect.same(decode(input.bytes(), 1), whole, "single bytes and the whole");
        Expect.same(decode(input.bytes(), 7), whole, "chunks and the whole");
        Expect.same(BUDGET.used(), 0L, "the budget before and after");
        // The decoder keeps only the start of a longer field, unless it is data.
        if (input.bytes().length < 1024) {
            Expect.same(whole, reference(new String(input.bytes(), StandardCharsets.UTF_8)), "decoder and standard");
        }
    }

    private static Heard decode(byte[] bytes, int chunk) {
        List<String> messages = new ArrayList<>();
        try (EventStreamDecoder decoder =
                new EventStreamDecoder(() -> new Body(Integer.MAX_VALUE, BUDGET.forAnyone()), event -> {
                    messages.add(event.text());
                    event.close();
                })) {
            for (int at = 0; at < bytes.length; at += chunk) {
                decoder.feed(ByteBuffer.wrap(bytes, at, Math.min(chunk, bytes.length - at)));
            }
            return new Heard(messages, decoder.lastEventId(), decoder.retry());
        }
    }

    private static Heard reference(String stream) {
        List<String> messages = new ArrayList<>();
        List<String> data = new ArrayList<>();
        String type = "";
        String id = null;
        String lastId = null;
        Duration retry = null;
        String[] lines = (stream.startsWith("\uFEFF") ? stream.substring(1) : stream).split("\r\n|\r|\n", -1);
        for (String line : List.of(lines).subList(0, lines.length - 1)) {
            String[] field = line.split(": ?", 2);
            String value = field.length == 2 ? field[1] : "";
            if (line.isEmpty()) {
                // A message of only white space holds no JSON: it primes a stream for resuming or keeps it alive.
                if ((type.isEmpty() || type.equals("message"))
                        && !String.join("\n", data).matches("[ \t\n]*")) {
                    messages.add(String.join("\n", data));
                }
                data.clear();
                type = "";
                lastId = id;
            } else if (field[0].equals("data")) {
                data.add(value);
            } else if (field[0].equals("event")) {
                type = value;
            } else if (field[0].equals("id")) {
                // Unlike a browser, the gateway forgets an id that it could not send back in a header.
                id = value.matches("[ -~]+") && !value.isBlank() ? value.strip() : null;
            } else if (field[0].equals("retry") && value.matches("[0-9]{1,9}")) {
                retry = Duration.ofMillis(Long.parseLong(value));
            }
        }
        return new Heard(messages, lastId, retry);
    }
}
