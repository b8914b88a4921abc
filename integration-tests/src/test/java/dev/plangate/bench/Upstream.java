package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.document.Json;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A trivial MCP server. Its one tool writes nothing, and answers with the text that it was given. */
final class Upstream implements AutoCloseable {
    private static final String INITIALIZED = """
            {"protocolVersion":"%s","capabilities":{"tools":{}},"serverInfo":{"name":"bench","version":"1"}}""".formatted(Load.REVISION);

    private static final String WRITER = """
            {"name":"%s","description":"Saves text in a file.","inputSchema":{"type":"object",
            "properties":{"path":{"type":"string","minLength":1},"content":{"type":"string","maxLength":10000000}},
            "required":["path","content"],"additionalProperties":false}}""";

    /** Appended to the URL with a number, it gives a server with so many copies of the tool, numbered from 0. */
    static final String WRITERS = "/writers/";

    /** As a call's text, with a number, it asks for an answer of so many bytes. */
    static final String SEND = "Send ";

    private static final int LONGEST_ECHO = 4096;

    /** Appended to the URL, it gives a server with many tools of a usual size, for measuring lists. */
    static final String MANY_TOOLS = "/many";

    static final int TOOLS_OF_MANY = 100;

    private static final String MANY = IntStream.range(0, TOOLS_OF_MANY)
            .mapToObj(i -> """
                    {"name":"find_records_%d","description":"%s","inputSchema":{"type":"object","properties":{
                    "query":{"type":"string","description":"The words to look for, in any order."},
                    "limit":{"type":"integer","minimum":1,"description":"How many records to give at most."},
                    "cursor":{"type":"string","description":"Where the last page ended."}},"required":["query"]}}""".formatted(i, ("Finds the records of kind " + i + " that match. ").repeat(8)))
            .collect(Collectors.joining(",", "{\"tools\":[", "]}"));

    private static final String CALL = "\"method\":\"tools/call\"";

    private final String mark = UUID.randomUUID().toString();
    private final AtomicLong served = new AtomicLong();
    private final Loop loop = new Loop("upstream");
    private final Channel listener = new ServerBootstrap()
            .group(loop.group())
            .channel(loop.listenerType())
            .childHandler(Loop.http(HttpServerCodec::new, Connection::new))
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();

    static String response(String id, String result) {
        return "{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"result\":" + result + "}";
    }

    /** {@code content} is already escaped. */
    static String receipt(String mark, String path, String content) {
        String text = content;
        if (content.startsWith(SEND)) {
            text = Prose.withNewPaths(Integer.parseInt(content.substring(SEND.length())), path.hashCode());
        } else if (content.length() > LONGEST_ECHO) {
            text = "Saved " + content.hashCode();
        }
        return "{\"content\":[{\"type\":\"text\",\"text\":\"" + mark + " " + path.hashCode() + " " + text + "\"}]}";
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort() + "/mcp");
    }

    String mark() {
        return mark;
    }

    void requireServed(long made) {
        if (served.get() != made) {
            throw new BenchFailure(made + " calls were made, but the server saw " + served.get());
        }
    }

    @Override
    public void close() {
        loop.close();
    }

    /** Empty for a notification. Calls are not parsed, since a slow server would leave the proxies idle. */
    static String answer(String mark, String target, String message) {
        if (message.contains(CALL)) {
            return response(
                    idOf(message),
                    receipt(mark, between(message, "\"path\":\"", '"'), between(message, "\"content\":\"", '"')));
        }
        JsonNode request = Json.parse(message);
        String result = switch (request.required("method").stringValue()) {
            case "initialize" -> INITIALIZED;
            case "tools/list" -> target.endsWith(MANY_TOOLS) ? MANY : writers(target);
            default -> "{}";
        };
        return request.has("id") ? response(request.get("id").toString(), result) : "";
    }

    private static String writers(String target) {
        Stream<String> names = target.contains(WRITERS)
                ? IntStream.range(0, Integer.parseInt(target.substring(target.lastIndexOf('/') + 1)))
                        .mapToObj(i -> Caller.TOOL + "_" + i)
                : Stream.of(Caller.TOOL);
        return names.map(WRITER::formatted).collect(Collectors.joining(",", "{\"tools\":[", "]}"));
    }

    private static String idOf(String message) {
        int start = message.indexOf("\"id\":") + "\"id\":".length();
        int comma = message.indexOf(',', start);
        return message.substring(start, comma < 0 ? message.lastIndexOf('}') : comma);
    }

    private static String between(String text, String opening, char closing) {
        int start = text.indexOf(opening) + opening.length();
        return text.substring(start, text.indexOf(closing, start));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A void promise reports to exceptionCaught.
    private final class Connection extends SimpleChannelInboundHandler<FullHttpRequest> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            if (!request.method().equals(HttpMethod.POST)) {
                send(context, HttpResponseStatus.METHOD_NOT_ALLOWED, "");
                return;
            }
            String message = new String(ByteBufUtil.getBytes(request.content()), UTF_8);
            if (message.contains(CALL)) {
                served.incrementAndGet();
            }
            String answer = answer(mark, request.uri(), message);
            send(context, answer.isEmpty() ? HttpResponseStatus.ACCEPTED : HttpResponseStatus.OK, answer);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (!(cause instanceof IOException)) {
                Bench.say("the server could not answer: " + cause);
            }
            context.close(context.voidPromise());
        }

        private void send(ChannelHandlerContext context, HttpResponseStatus status, String body) {
            FullHttpResponse response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body.getBytes(UTF_8)));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                    .set(Load.SESSION, mark)
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes());
            context.writeAndFlush(response, context.voidPromise());
        }
    }
}
