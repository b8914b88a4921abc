package dev.plangate.protocol;

import dev.plangate.document.ForgetfulJsonFactory;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.io.Body;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;

/**
 * Checks a whole body in one pass (UTF-8, syntax, depth, duplicate keys) and notes where its parts lie. Only the
 * objects that hold protocol fields are opened; arguments and content stay as bytes. Safe for any thread.
 */
public final class MessageParser {
    /** Finding a duplicate takes a hundred bytes for each key of the objects that are open. */
    static final int MOST_MEMBERS = 100_000;

    private static final int SHORTEST_MEMBER = "\"\":0,".length();
    private static final JsonFactory CHECKED_BEFORE = new ForgetfulJsonFactory(factory(Json.MAX_DEPTH));

    /** The messages of one body, and whether they came as a batch. */
    public record Parsed(List<Message> messages, boolean batch) {}

    private final int depth;
    private final JsonFactory factory;

    public MessageParser(int depth) {
        this.depth = depth;
        this.factory = new ForgetfulJsonFactory(factory(depth).enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION));
    }

    /** Throws {@link MalformedJsonException}. The messages point into the body's array. */
    public Parsed parse(Body body) {
        byte[] bytes = body.array();
        int start = hasByteOrderMark(bytes, body.length()) ? 3 : 0;
        requireUtf8(bytes, start, body.length());
        if (body.length() > MOST_MEMBERS * SHORTEST_MEMBER
                && JsonShape.of(bytes, start, body.length()).mostOpenMembers() > MOST_MEMBERS) {
            throw new MalformedJsonException(
                    ErrorCode.INVALID_REQUEST,
                    "an object and those around it have more than " + MOST_MEMBERS + " members");
        }
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), bytes, start, body.length() - start)) {
            Parsed parsed = new Splitter(parser, bytes, start).readBody();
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
        boolean valid = Bytes.areAscii(bytes, start, end)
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

    /** Takes apart a piece of a body that has already been checked. */
    static <T> T split(byte[] bytes, int start, int length, Function<Splitter, T> read) {
        try (JsonParser parser = CHECKED_BEFORE.createParser(ObjectReadContext.empty(), bytes, start, length)) {
            parser.nextToken();
            return read.apply(new Splitter(parser, bytes, start));
        }
    }

    private static JsonFactoryBuilder factory(int depth) {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(depth)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .build());
    }
}
