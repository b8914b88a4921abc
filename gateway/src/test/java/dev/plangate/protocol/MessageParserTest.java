package dev.plangate.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.io.Body;
import java.nio.ByteBuffer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageParserTest {
    private static final MessageParser PARSER = new MessageParser(8);

    static MessageParser.Parsed parse(byte[] bytes) {
        Body body = new Body(2 << 20);
        body.append(ByteBuffer.wrap(bytes));
        return PARSER.parse(body);
    }

    private static Message message(String text) {
        return parse(text.replace('\'', '"').getBytes(UTF_8)).messages().get(0);
    }

    private static String call(String arguments) {
        return "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'a','arguments':" + arguments + "}}";
    }

    @ParameterizedTest
    @ValueSource(strings = {"71", "\"71\"", "-5", "\"a b\"", "\"a,:\"", "9007199254740993", "0"})
    void keepsAnIdAsItWasSent(String id) {
        Message.Request request = (Message.Request) message("{ 'id' : " + id + " , 'jsonrpc':'2.0','method':'ping'}");
        assertThat(request.id()).hasToString(id);
    }

    @Test
    void boundsTheKeysThatItMustRememberAtOnce() {
        String half = IntStream.range(0, MessageParser.MOST_MEMBERS / 2)
                .mapToObj(key -> "'" + key + "':0")
                .collect(Collectors.joining(","));
        String inText = "'\\\\\\'" + ":".repeat(MessageParser.MOST_MEMBERS) + "'";

        assertThat(message(call("{'rows':[{%s},{%s}],'text':%s}".formatted(half, half, inText))))
                .isInstanceOf(Message.Request.class);
        assertThatThrownBy(() -> message(call("{%s,'inner':{%s}}".formatted(half, half))))
                .hasMessageContaining("more than 100000 members");
    }

    @Test
    void tellsANumberFromTheSameDigitsInAString() {
        assertThat(RawJson.of(1).isSameId(RawJson.of("1"))).isFalse();
        assertThat(RawJson.of("1").isSameId(RawJson.of(1))).isFalse();
        assertThat(RawJson.of("a").isSameId(RawJson.wrap("\"\\u0061\"".getBytes(UTF_8))))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':1,'method':'ping'}                                               | jsonrpc must be
            {'jsonrpc':'2.0','id':null,'method':'ping'}                            | id must be
            {'jsonrpc':'2.0','id':1.5,'method':'ping'}                             | id must be
            {'jsonrpc':'2.0','id':{},'method':'ping'}                              | id must be
            {'jsonrpc':'2.0','id':1,'method':7}                                    | method must be
            {'jsonrpc':'2.0','id':1,'method':'ping','result':{}}                   | exactly one
            {'jsonrpc':'2.0','id':1,'result':{},'error':{}}                        | exactly one
            {'jsonrpc':'2.0','id':1,'result':7}                                    | must be an object
            {'jsonrpc':'2.0','id':1,'method':'ping','Method':'tools/call'}         | letter case
            {'jsonrpc':'2.0','id':1,'method':'ping','param\u017f':{}}              | letter case
            {'jsonrpc':'2.0','id':1,'method':'m','params':[]}                      | must be objects
            {'jsonrpc':'2.0','id':1,'method':'m','params':{'_meta':3}}             | must be objects
            {'jsonrpc':'2.0','id':1,'method':'m','params':{'name':'a','NAME':'b'}} | letter case
            {'jsonrpc':'2.0','id':1,'method':'m','params':{'Arguments':{}}}        | letter case
            {'jsonrpc':'2.0','id':1,'method':'m','params':{'x':1,'X':2}}           | letter case
            {'jsonrpc':'2.0','id':1,'method':'m','params':{'_meta':{'DEV.plangate/plan':'t'}}} | letter case
            7                                                                      | must be a JSON object
            """)
    void findsAmbiguousMessagesInvalid(String text, String problem) {
        assertThat(message(text))
                .isInstanceOfSatisfying(
                        Message.Invalid.class,
                        invalid -> assertThat(invalid.problem()).contains(problem));
    }

    @Test
    void acceptsWhatLenientSerialisersWrite() {
        assertThat(message("{'jsonrpc':'2.0','id':1,'method':'ping','params':null}"))
                .isInstanceOf(Message.Request.class);
        assertThat(message("{'jsonrpc':'2.0','id':1,'result':{},'error':null}")).isInstanceOf(Message.Result.class);
        Message.Request marked = (Message.Request) message("\uFEFF" + call("{'a':1,'A':2}"));
        assertThat(marked.params().raw("arguments")).hasToString("{\"a\":1,\"A\":2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'a':1,'a':2}", "{'a':1,'\\u0061':2}", "{'x':[{'a':1,'b':2,'c':3,'a':4}]}"})
    void refusesDuplicateKeysAtAnyDepth(String arguments) {
        assertThatThrownBy(() -> message(call(arguments))).hasMessageContaining("duplicate key, \"a\"");
    }

    @Test
    void refusesOnlyWhatIsDeeperThanTheLimit() {
        assertThat(message(call("[[[[[[]]]]]]"))).isInstanceOf(Message.Request.class);
        assertThatThrownBy(() -> message(call("[[[[[[[]]]]]]]"))).hasMessageContaining("limits.depth (8)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "{",
                "[",
                "[]",
                "{} {}",
                "{}x",
                "{'a':'\\x'}",
                "{'a':'\n'}",
                "{'a':01}",
                "{'a':NaN}",
                "{'a':1,}"
            })
    void refusesMalformedText(String text) {
        assertThatThrownBy(() -> message(text)).isInstanceOf(MalformedJsonException.class);
    }

    @Test
    void refusesEveryEncodingButUtf8() {
        String overlongSlash = call("{'path':'\u00C0\u00AF'}").replace('\'', '"');
        String plain = call("{}").replace('\'', '"');
        for (byte[] bytes : new byte[][] {
            overlongSlash.getBytes(ISO_8859_1),
            plain.getBytes(UTF_16),
            plain.getBytes(UTF_16LE),
            ("\uFEFF\uFEFF" + plain).getBytes(UTF_8)
        }) {
            assertThatThrownBy(() -> parse(bytes)).hasMessageContaining("UTF-8");
        }
        assertThat(parse(overlongSlash.getBytes(UTF_8)).messages()).first().isInstanceOf(Message.Request.class);
    }

    @Test
    void readsEachMemberOfABatchAlone() {
        MessageParser.Parsed batch = parse(("[" + call("{}") + ",[1],{'jsonrpc':'2.0','method':'n'}]")
                .replace('\'', '"')
                .getBytes(UTF_8));
        assertThat(batch.batch()).isTrue();
        assertThat(batch.messages())
                .hasExactlyElementsOfTypes(Message.Request.class, Message.Invalid.class, Message.Notification.class);
    }
}
