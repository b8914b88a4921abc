package dev.plangate.protocol;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import dev.plangate.io.Body;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Raw spans of bytes, against the JDK's strict decoder and Jackson's other parser, which reads characters. */
public final class MessageOracle {
    private static final int DEPTH = 16;
    private static final MessageParser PARSER = new MessageParser(DEPTH);
    private static final JsonFactory REFERENCE = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEPTH)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** A number or a keyword, as it was spelled. */
    private record Spelled(String text) {}

    private static final Spelled NULL = new Spelled("null");

    private MessageOracle() {}

    public static void check(Input input) {
        Body body = new Body(Integer.MAX_VALUE);
        body.append(ByteBuffer.wrap(input.bytes()));
        Optional<MessageParser.Parsed> parsed = Expect.unless(MalformedJsonException.class, () -> PARSER.parse(body));
        if (input.isLong()) {
            return;
        }
        Object expected = reference(input.bytes());
        if (parsed.isEmpty()) {
            boolean badBatch = expected instanceof List<?> batch && (batch.isEmpty() || batch.size() > 100);
            Expect.that(expected == null || badBatch || hasBrokenKey(expected), "valid JSON is read", expected);
            return;
        }
        Expect.that(expected != null, "invalid JSON is refused");
        List<?> sent = expected instanceof List<?> batch ? batch : List.of(expected);
        Expect.same(parsed.get().messages().size(), sent.size(), "the counts of messages");
        for (int i = 0; i < sent.size(); i++) {
            Message message = parsed.get().messages().get(i);
            if (!(message instanceof Message.Invalid)) {
                checkRelayed(message, (Map<?, ?>) sent.get(i));
            }
        }
    }

    private static void checkRelayed(Message message, Map<?, ?> sent) {
        byte[] line = message.toBytes();
        Expect.same(new String(line, StandardCharsets.UTF_8).lines().count(), 1L, "the counts of lines");
        Map<?, ?> relayed = (Map<?, ?>) reference(line);
        Expect.that(relayed != null, "what is relayed is JSON");
        List<String> kept = message instanceof Message.Failure
                ? List.of("error")
                : message instanceof Message.Result ? List.of("id", "result") : List.of("id", "method", "params");
        for (String name : kept) {
            Expect.same(given(relayed.get(name)), given(sent.get(name)), "the relayed and the sent " + name);
        }
        checkSpans(message.toJson(), relayed);
        if (relayed.get("params") instanceof Map<?, ?> params) {
            Set<String> folded = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            params.keySet().forEach(key -> Expect.that(folded.add((String) key), "no keys differ only in case", key));
        }
    }

    private static Object given(Object member) {
        return NULL.equals(member) || Map.of().equals(member) ? null : member;
    }

    private static void checkSpans(JsonPart part, Object expected) {
        Expect.same(reference(part.toBytes()), expected, "a span and its value");
        if (expected instanceof Map<?, ?> members) {
            RawObject object = part instanceof RawJson raw ? raw.open() : (RawObject) part;
            Expect.same(object.names(), List.copyOf(members.keySet()), "the keys");
            members.forEach((name, value) -> checkSpans(object.get((String) name), value));
        } else if (expected instanceof List<?> items) {
            List<RawJson> spans = ((RawJson) part).items();
            Expect.same(spans.size(), items.size(), "the counts of items");
            for (int i = 0; i < items.size(); i++) {
                checkSpans(spans.get(i), items.get(i));
            }
        } else if (expected instanceof String text) {
            Expect.same(((RawJson) part).string(), text, "the strings");
            Expect.same(RawJson.of(text).string(), text, "a string and its round trip");
        } else {
            String spelled = ((Spelled) expected).text();
            Expect.same(((RawJson) part).isInteger(), spelled.matches("-?\\d+"), "the kinds of number");
            Expect.same(
                    ((RawJson) part).counter(),
                    spelled.matches("\\d{1,18}") ? Long.parseLong(spelled) : -1,
                    "counters");
        }
    }

    /** Parsers differ on half a surrogate pair in a key, so that may be refused. */
    private static boolean hasBrokenKey(Object value) {
        if (value instanceof Map<?, ?> members) {
            return !StandardCharsets.UTF_8
                            .newEncoder()
                            .canEncode(members.keySet().toString())
                    || members.values().stream().anyMatch(MessageOracle::hasBrokenKey);
        }
        return value instanceof List<?> items && items.stream().anyMatch(MessageOracle::hasBrokenKey);
    }

    /** Null for anything but one JSON value without duplicate keys. */
    private static Object reference(byte[] bytes) {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            try (JsonParser parser = REFERENCE.createParser(
                    ObjectReadContext.empty(), text.startsWith("\uFEFF") ? text.substring(1) : text)) {
                Object value = parser.nextToken() == null ? null : value(parser);
                return parser.nextToken() == null ? value : null;
            }
        } catch (CharacterCodingException | JacksonException | DuplicateKey e) {
            return null;
        }
    }

    private static Object value(JsonParser parser) throws DuplicateKey {
        if (parser.isExpectedStartObjectToken()) {
            Map<String, Object> members = new LinkedHashMap<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String name = parser.currentName();
                parser.nextToken();
                if (members.put(name, value(parser)) != null) {
                    throw new DuplicateKey();
                }
            }
            return members;
        }
        if (parser.isExpectedStartArrayToken()) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(parser));
            }
            return items;
        }
        return parser.hasToken(JsonToken.VALUE_STRING) ? parser.getString() : new Spelled(parser.getString());
    }

    private static final class DuplicateKey extends Exception {}
}
