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
import tools.jackson.databind.JsonNode;

/** A trivial MCP server. Its one tool writes nothing, and answers with the text that it was given. */
final class Upstream implements AutoCloseable {
    private static final String INITIALIZED = """
            {"protocolVersion":"%s","capabilities":{"tools":{}},"serverInfo":{"name":"bench","version":"1"}}""".formatted(Load.REVISION);

    private static final String TOOLS = """
            {"tools":[{"name":"write_file","description":"Saves text in a file.","inputSchema":{"type":"object",
            "properties":{"path":{"type":"string","minLength":1},"content":{"type":"string","maxLength":1000000}},
            "required":["path","content"],"additionalProperties":false}}]}""";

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
        return "{\"content\":[{\"type\":\"text\",\"text\":\"" + mark + " " + path.hashCode() + " " + content + "\"}]}";
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort() + "/mcp");
    }

    String mark() {
        return mark;
    }

    long callsServed() {
        return served.get();
    }

    @Override
    public void close() {
        loop.close();
    }

    /** Empty for a notification. Calls are not parsed, since a slow server would leave the proxies idle. */
    private String answer(String target, String message) {
        if (message.contains(CALL)) {
            served.incrementAndGet();
            return response(
                    between(message, "\"id\":", ','),
                    receipt(mark, between(message, "\"path\":\"", '"'), between(message, "\"content\":\"", '"')));
        }
        JsonNode request = Json.parse(message);
        String result = switch (request.required("method").stringValue()) {
            case "initialize" -> INITIALIZED;
            case "tools/list" -> target.endsWith(MANY_TOOLS) ? MANY : TOOLS;
            default -> "{}";
        };
        return request.has("id") ? response(request.get("id").toString(), result) : "";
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
            String answer = answer(request.uri(), new String(ByteBufUtil.getBytes(request.content()), UTF_8));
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
