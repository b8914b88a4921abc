package dev.plangate.host.bridge;

import dev.plangate.document.Json;
import dev.plangate.io.Body;
import dev.plangate.protocol.MalformedJsonException;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.MessageParser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line or event: the bytes that are passed on, and the messages that they were read as. */
record Packet(Body body, List<Message> messages, boolean batch) {
    private static final MessageParser PARSER = new MessageParser(Json.MAX_DEPTH);

    /** Throws {@link MalformedJsonException}. */
    static Packet of(Body body) {
        MessageParser.Parsed parsed = PARSER.parse(body);
        return new Packet(body, parsed.messages(), parsed.batch());
    }

    /** Null for a batch. */
    @Nullable
    Message single() {
        return batch ? null : messages.get(0);
    }

    byte[] copy() {
        return body.toBytes();
    }
}
