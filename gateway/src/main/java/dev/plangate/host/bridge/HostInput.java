package dev.plangate.host.bridge;

import dev.plangate.io.Body;
import dev.plangate.io.BodyTooLargeException;
import dev.plangate.io.OverloadedException;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.MalformedJsonException;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Standard input, a message a line. A line that cannot be passed on is answered here, under its id if it has one. */
final class HostInput {
    private final InputStream in;
    private final Supplier<Body> bodies;
    private final HostOutput host;
    private final byte[] buffer = new byte[16 << 10];
    private int position;
    private int limit;

    HostInput(InputStream in, Supplier<Body> bodies, HostOutput host) {
        this.in = in;
        this.bodies = bodies;
        this.host = host;
    }

    /** Null at the end of input. The caller closes the packet's body. */
    @Nullable
    Packet next() throws IOException {
        while (fill()) {
            Body line = bodies.get();
            Packet packet = read(line);
            if (packet != null) {
                return packet;
            }
            line.close();
            while (lengthOfPiece() > 0) {
                position += lengthOfPiece();
            }
            position++;
        }
        return null;
    }

    /** Passes the line feed only when it gives a packet. */
    private @Nullable Packet read(Body line) throws IOException {
        try {
            for (int length = lengthOfPiece(); length > 0; length = lengthOfPiece()) {
                line.append(ByteBuffer.wrap(buffer, position, length));
                position += length;
            }
            if (line.length() < buffer.length && line.text().isBlank()) {
                return null;
            }
            Packet packet = Packet.of(line);
            if (packet.single() instanceof Message.Invalid invalid) {
                return refuse(line, ErrorCode.INVALID_REQUEST, invalid.problem());
            }
            position++;
            return packet;
        } catch (MalformedJsonException e) {
            return refuse(line, e.code(), String.valueOf(e.getMessage()));
        } catch (BodyTooLargeException e) {
            return refuse(line, ErrorCode.TURNED_AWAY, "it is larger than --max-message (" + e.limit() + " bytes)");
        } catch (OverloadedException e) {
            return refuse(line, ErrorCode.TURNED_AWAY, "other messages fill the bridge's memory; try again shortly");
        }
    }

    private @Nullable Packet refuse(Body start, ErrorCode code, String why) {
        InputStream whole =
                new SequenceInputStream(new ByteArrayInputStream(start.array(), 0, start.length()), new RestOfLine());
        host.log("a message from the host was not sent: " + why);
        host.send(Message.Failure.of(requestId(whole), code, "The message was not sent: " + why + "."));
        return null;
    }

    /** Streams past values of any size, since some clients write the id last. */
    private static @Nullable RawJson requestId(InputStream line) {
        RawJson id = null;
        boolean isRequest = false;
        try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), line)) {
            boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
            while (isObject && parser.nextToken() == JsonToken.PROPERTY_NAME) {
                String name = parser.currentName();
                JsonToken value = parser.nextToken();
                isRequest |= name.equals("method");
                if (name.equals("id") && value == JsonToken.VALUE_STRING) {
                    id = RawJson.of(parser.getString());
                } else if (name.equals("id") && value == JsonToken.VALUE_NUMBER_INT) {
                    id = RawJson.wrap(parser.getString().getBytes(StandardCharsets.US_ASCII));
                }
                parser.skipChildren();
            }
        } catch (JacksonException e) {
            return isRequest ? id : null;
        }
        return isRequest ? id : null;
    }

    /** How many buffered bytes still belong to this line; 0 at its end. */
    private int lengthOfPiece() throws IOException {
        if (!fill()) {
            return 0;
        }
        int end = position;
        while (end < limit && buffer[end] != '\n') {
            end++;
        }
        return end - position;
    }

    private boolean fill() throws IOException {
        if (position >= limit && limit >= 0) {
            position = 0;
            limit = in.read(buffer);
        }
        return limit >= 0;
    }

    private final class RestOfLine extends InputStream {
        @Override
        public int read() throws IOException {
            return lengthOfPiece() == 0 ? -1 : buffer[position++] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int most) throws IOException {
            int length = Math.min(most, lengthOfPiece());
            System.arraycopy(buffer, Math.min(position, buffer.length), into, offset, length);
            position += length;
            return length == 0 && most > 0 ? -1 : length;
        }
    }
}
