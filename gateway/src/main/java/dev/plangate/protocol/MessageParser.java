package dev.plangate.protocol;

import dev.plangate.document.SafeText;
import dev.plangate.io.Body;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/**
 * Checks a whole body in one pass (UTF-8, syntax, depth, duplicate keys) and notes where its parts lie. Only the
 * objects that hold protocol fields are opened; arguments and content stay as bytes. Safe for any thread.
 */
public final class MessageParser {
    private static final int MAX_BATCH = 100;
    private static final int MAX_PROTOCOL_MEMBERS = 1_000;
    private static final Set<String> OPENED_IN_ENVELOPE = Set.of("params", "result", "error");
    private static final Set<String> OPENED_IN_PARAMS = Set.of(Mcp.META);
    private static final Set<String> OPENED_IN_ERROR = Set.of("data");

    /** The messages of one body, and whether they came as a batch. */
    public record Parsed(List<Message> messages, boolean batch) {}

    private final int depth;
    private final JsonFactory factory;

    public MessageParser(int depth) {
        this.depth = depth;
        this.factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(depth)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build();
    }

    /** Throws {@link MalformedJsonException}. The messages point into the body's array. */
    public Parsed parse(Body body) {
        byte[] bytes = body.array();
        int start = hasByteOrderMark(bytes, body.length()) ? 3 : 0;
        requireUtf8(bytes, start, body.length());
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), bytes, start, body.length() - start)) {
            Parsed parsed = new Pass(parser, bytes, start).readBody();
            if (parser.nextToken() != null) {
                throw new MalformedJsonException(ErrorCode.PARSE_ERROR, "there is more text after the JSON value");
            }
            return parsed;
        } catch (JacksonException e) {
            throw explain(e);
        }
    }

    private static boolean hasByteOrderMark(byte[] bytes, int end) {
        return end >= 3 && bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB && bytes[2] == (byte) 0xBF;
    }

    /** Jackson alone would decode overlong forms, and would guess at UTF-16 from a zero or a second mark. */
    private static void requireUtf8(byte[] bytes, int start, int end) {
        int highBits = 0;
        for (int i = start; i < end; i++) {
            highBits |= bytes[i];
        }
        boolean valid = highBits >= 0
                || ByteBufUtil.isText(Unpooled.wrappedBuffer(bytes, start, end - start), StandardCharsets.UTF_8);
        if (!valid || (end - start >= 2 && (bytes[start] <= 0 || bytes[start + 1] == 0))) {
            throw new MalformedJsonException(ErrorCode.PARSE_ERROR, "the text is not JSON in UTF-8");
        }
    }

    private MalformedJsonException explain(JacksonException failure) {
        String said = String.valueOf(failure.getOriginalMessage());
        if (failure instanceof StreamConstraintsException) {
            return new MalformedJsonException(
                    ErrorCode.INVALID_REQUEST,
                    said.contains("nesting depth")
                            ? "it is nested deeper than limits.depth (" + depth + ")"
                            : "it has an object key longer than " + StreamReadConstraints.DEFAULT_MAX_NAME_LEN);
        }
        if (said.startsWith("Duplicate")) {
            return new MalformedJsonException(
                    ErrorCode.INVALID_REQUEST,
                    "it has a duplicate key, " + SafeText.excerpt(said.substring(Math.max(0, said.indexOf('"')))));
        }
        TokenStreamLocation where = failure.getLocation();
        return new MalformedJsonException(
                ErrorCode.PARSE_ERROR,
                "it is not valid JSON" + (where == null ? "" : " (near byte " + where.getByteOffset() + ")"));
    }

    /** One walk over one body. Each read starts on a value's first token and ends on its last. */
    private static final class Pass {
        private final JsonParser parser;
        private final byte[] bytes;
        private final int base;

        Pass(JsonParser parser, byte[] bytes, int base) {
            this.parser = parser;
            this.bytes = bytes;
            this.base = base;
        }

        Parsed readBody() {
            JsonToken first = parser.nextToken();
            if (first == null) {
                throw new MalformedJsonException(ErrorCode.PARSE_ERROR, "it is empty");
            }
            if (first != JsonToken.START_ARRAY) {
                return new Parsed(List.of(readMessage()), false);
            }
            List<Message> messages = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                requireAtMost(messages, MAX_BATCH, "messages in a batch");
                messages.add(readMessage());
            }
            if (messages.isEmpty()) {
                throw new MalformedJsonException(ErrorCode.INVALID_REQUEST, "the batch is empty");
            }
            return new Parsed(messages, true);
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
                RawObject object = open ? readObject(openedIn(name)) : null;
                parser.skipChildren();
                token = parser.nextToken();
                int nextStart = tokenStart();
                members.add(new RawObject.Member(
                        name, slice(nameStart, valueStart), object != null ? object : slice(valueStart, nextStart)));
                nameStart = nextStart;
            }
            return new RawObject(members);
        }

        private static Set<String> openedIn(String name) {
            return switch (name) {
                case "params", "result" -> OPENED_IN_PARAMS;
                case "error" -> OPENED_IN_ERROR;
                default -> Set.of();
            };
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
}
