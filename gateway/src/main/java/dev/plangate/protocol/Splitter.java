package dev.plangate.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** One walk over JSON text that notes where its parts lie. Each read starts on a value's first token and ends on its last. */
final class Splitter {
    private static final int MAX_BATCH = 100;
    private static final int MAX_PROTOCOL_MEMBERS = 1_000;
    private static final Set<String> OPENED_IN_ENVELOPE = Set.of("params", "result", "error");
    private static final Set<String> OPENED_IN_PARAMS = Set.of(Mcp.META);

    private final JsonParser parser;
    private final byte[] bytes;
    private final int base;

    Splitter(JsonParser parser, byte[] bytes, int base) {
        this.parser = parser;
        this.bytes = bytes;
        this.base = base;
    }

    MessageParser.Parsed readBody() {
        JsonToken first = parser.nextToken();
        if (first == null) {
            throw new MalformedJsonException(ErrorCode.PARSE_ERROR, "it is empty");
        }
        if (first != JsonToken.START_ARRAY) {
            return new MessageParser.Parsed(List.of(readMessage()), false);
        }
        List<Message> messages = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            requireAtMost(messages, MAX_BATCH, "messages in a batch");
            messages.add(readMessage());
        }
        if (messages.isEmpty()) {
            throw new MalformedJsonException(ErrorCode.INVALID_REQUEST, "the batch is empty");
        }
        return new MessageParser.Parsed(messages, true);
    }

    RawObject readPlainObject() {
        return readObject(Set.of());
    }

    List<RawJson> readItems() {
        List<RawJson> items = new ArrayList<>();
        JsonToken token = parser.nextToken();
        while (token != JsonToken.END_ARRAY) {
            int start = tokenStart();
            parser.skipChildren();
            token = parser.nextToken();
            items.add(slice(start, tokenStart()));
        }
        return items;
    }

    private Message readMessage() {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            return Envelope.read(readObject(OPENED_IN_ENVELOPE));
        }
        parser.skipChildren();
        return new Message.Invalid(null, "a message must be a JSON object");
    }

    private RawObject readObject(Set<String> opened) {
        List<RawObject.Member> members = new ArrayList<>(4);
        JsonToken token = parser.nextToken();
        int nameStart = tokenStart();
        while (token != JsonToken.END_OBJECT) {
            requireAtMost(members, MAX_PROTOCOL_MEMBERS, "members in an object of protocol fields");
            String name = parser.currentName();
            boolean open = parser.nextToken() == JsonToken.START_OBJECT && opened.contains(name);
            int valueStart = tokenStart();
            RawObject object = open ? readObject(name.equals(Mcp.META) ? Set.of() : OPENED_IN_PARAMS) : null;
            parser.skipChildren();
            token = parser.nextToken();
            int nextStart = tokenStart();
            members.add(new RawObject.Member(
                    name, slice(nameStart, valueStart), object != null ? object : slice(valueStart, nextStart)));
            nameStart = nextStart;
        }
        return new RawObject(members);
    }

    private int tokenStart() {
        return base + (int) parser.currentTokenLocation().getByteOffset();
    }

    /** From a token's start up to the next token, less the white space and the separator between them. */
    private RawJson slice(int start, int nextStart) {
        int end = nextStart;
        while (isSeparator(bytes[end - 1])) {
            end--;
        }
        return new RawJson(bytes, start, end - start);
    }

    private static boolean isSeparator(byte b) {
        return b == ',' || b == ':' || b == ' ' || b == '\t' || b == '\n' || b == '\r';
    }

    private static void requireAtMost(List<?> soFar, int limit, String what) {
        if (soFar.size() == limit) {
            throw new MalformedJsonException(ErrorCode.INVALID_REQUEST, "it has more than " + limit + " " + what);
        }
    }
}
