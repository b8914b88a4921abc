package dev.plangate.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.io.Body;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventStreamDecoderTest {
    private final List<String> events = new ArrayList<>();
    private final EventStreamDecoder decoder =
            new EventStreamDecoder(() -> new Body(100), event -> events.add(event.text()));

    @Test
    void aLineWithoutAColonIsAFieldWithoutAValue() {
        decoder.feed(UTF_8.encode("id: 1\nevent: other\nevent\ndata: a\ndata\ndata: b\n\n"));
        assertThat(decoder.lastEventId()).isEqualTo("1");
        decoder.feed(UTF_8.encode("id\n\n"));

        assertThat(events).containsExactly("a\n\nb");
        assertThat(decoder.lastEventId()).isNull();
    }

    @Test
    void anEventOfWhiteSpaceIsNoMessage() {
        decoder.feed(UTF_8.encode("id: 1\ndata:\ndata:  \t\n\ndata:\ndata: {}\n\n"));

        assertThat(events).containsExactly("\n{}");
        assertThat(decoder.lastEventId()).isEqualTo("1");
    }
}
