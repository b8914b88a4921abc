package dev.plangate.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.io.Body;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class RelayTest {
    private static final MessageParser PARSER = new MessageParser(128);

    @Provide
    Arbitrary<String> jsonText() {
        Arbitrary<String> scalar = Arbitraries.oneOf(
                Arbitraries.of(
                        "null",
                        "true",
                        "false",
                        "-0",
                        "-0.0",
                        "1E+400",
                        "9007199254740993",
                        "0.10000000000000000001",
                        "1" + "0".repeat(2000),
                        "\"\\ud800\"",
                        "\"\\/ ,:\"",
                        "\"\u00e9\uD83D\uDE00\u2028\"",
                        "\"\""),
                Arbitraries.strings()
                        .ofMaxLength(20)
                        .map(text -> RawJson.of(text).toString()));
        return Arbitraries.recursive(
                () -> scalar,
                inner -> Combinators.combine(
                                inner.list().ofMaxSize(3), Arbitraries.of("", " ", "\t "), Arbitraries.of(true, false))
                        .as((items, space, object) -> IntStream.range(0, items.size())
                                .mapToObj(i -> space + (object ? "\"k" + i + "\"" + space + ":" : "") + items.get(i))
                                .collect(Collectors.joining(space + ",", object ? "{" : "[", object ? "}" : "]"))),
                0,
                4);
    }

    @Property(seed = "20261", tries = 400)
    void anyValueSurvivesAnEventStreamHoweverItIsSplit(
            @ForAll("jsonText") String value,
            @ForAll @IntRange(min = 1, max = 40) int piece,
            @ForAll @IntRange(max = 2) int lineBreak) {
        String stream = "\uFEFF: hello\n\nid: 1\ndata:\n\nevent: other\ndata: {}\n\n"
                + "event: message\ndata: {\"result\" : {\"v\" : " + value + "\ndata: , \"w\":" + value
                + "},\ndata:\"jsonrpc\":\"2.0\",\"id\":4}\n\ndata: {\"never\":\"ended\"}\n";
        byte[] bytes =
                stream.replace("\n", List.of("\n", "\r\n", "\r").get(lineBreak)).getBytes(UTF_8);
        List<Body> events = new ArrayList<>();
        try (EventStreamDecoder decoder = new EventStreamDecoder(() -> new Body(1 << 24), events::add)) {
            for (int i = 0; i < bytes.length; i += piece) {
                decoder.feed(ByteBuffer.wrap(bytes, i, Math.min(piece, bytes.length - i)));
            }
        }
        assertThat(events).hasSize(1);
        Message.Result result =
                (Message.Result) PARSER.parse(events.get(0)).messages().get(0);

        assertThat(new String(new Message.Result(RawJson.of("host"), result.result()).toBytes(), UTF_8))
                .isEqualTo(
                        "{\"jsonrpc\":\"2.0\",\"id\":\"host\",\"result\":{\"v\":" + value + ",\"w\":" + value + "}}");
    }

    @Property(seed = "20262", tries = 200)
    void aRelayedRequestIsOneLine(@ForAll("jsonText") String value) {
        Body body = new Body(1 << 24);
        body.append(UTF_8.encode("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"m\",\"params\":{\r\n\"arguments\":[\r\n"
                + value + "\n]\n}}"));

        assertThat(new String(PARSER.parse(body).messages().get(0).toBytes(), UTF_8))
                .endsWith("\"params\":{\"arguments\":[  " + value + " ]}}");
    }
}
