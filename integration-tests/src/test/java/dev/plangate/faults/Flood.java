package dev.plangate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.faults.Call.Kind;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import dev.plangate.it.Request;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseDecoder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** One agent's calls at a set rate, over connections that stay open. It is far cheaper than a {@link Traffic}. */
final class Flood implements AutoCloseable {
    private static final String RUN = "flood";
    private static final int FIRST_NUMBER = 100_000_000;

    /** Written on the flood's loop, and read when it is over. */
    static final class Result {
        final Set<Call> ran = new HashSet<>();
        final Map<String, Integer> refusals = new TreeMap<>();
        final List<Long> refusalNanos = new ArrayList<>();
        int sent;
    }

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Deque<Caller> idle = new ArrayDeque<>();
    private final String template;
    private int next = FIRST_NUMBER;
    private int underWay;
    private Result result;

    Flood(Calls calls, Host host, int connections) {
        Request request = calls.request(host, call(FIRST_NUMBER), "Some text.").with("Accept", "application/json");
        template = new String(request.bytes(), UTF_8);
        Bootstrap bootstrap = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        Caller caller = new Caller(channel);
                        channel.pipeline()
                                .addLast(new HttpResponseDecoder(), new HttpObjectAggregator(1 << 16), caller);
                        idle.add(caller);
                    }
                });
        for (int i = 0; i < connections; i++) {
            var unused = bootstrap
                    .connect(request.url().getHost(), request.url().getPort())
                    .syncUninterruptibly();
        }
    }

    static boolean made(Call call) {
        return call.group().equals(RUN);
    }

    /** Completes when all that was sent has been answered. A call that falls due with no room waits for some. */
    CompletableFuture<Result> send(long perSecond, int mostAtOnce, Duration time) {
        CompletableFuture<Result> over = new CompletableFuture<>();
        Result fresh = new Result();
        long began = System.nanoTime();
        Runnable tick = () -> {
            result = fresh;
            long passed = System.nanoTime() - began;
            long due = passed < time.toNanos() ? passed / 1_000 * perSecond / 1_000_000 : 0;
            while (fresh.sent < due && underWay < mostAtOnce && !idle.isEmpty()) {
                idle.remove().send();
            }
            if (passed >= time.toNanos() && underWay == 0) {
                over.complete(fresh);
            }
        };
        Future<?> ticking = loop.scheduleWithFixedDelay(tick, 0, 1, TimeUnit.MILLISECONDS);
        return over.orTimeout(time.plus(Patience.LIMIT).toSeconds(), TimeUnit.SECONDS)
                .whenComplete((done, failure) -> ticking.cancel(false));
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    /** Numbers of one length keep the request's length as it is. */
    private static Call call(int number) {
        return new Call(Kind.ALLOWED, RUN, "call-" + number);
    }

    private final class Caller extends SimpleChannelInboundHandler<FullHttpResponse> {
        private final Channel channel;
        private Call call;
        private long sentAt;

        Caller(Channel channel) {
            this.channel = channel;
        }

        void send() {
            call = call(next++);
            sentAt = System.nanoTime();
            underWay++;
            result.sent++;
            String request = template.replace("call-" + FIRST_NUMBER, call.name());
            var unused = channel.writeAndFlush(Unpooled.wrappedBuffer(request.getBytes(UTF_8)));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
            String body = response.content().toString(UTF_8);
            if (body.contains(call.result())) {
                result.ran.add(call);
            } else {
                String retry = response.headers().get("Retry-After");
                result.refusals.merge(
                        response.status().code() + " Retry-After: " + retry + " " + body, 1, Integer::sum);
                result.refusalNanos.add(System.nanoTime() - sentAt);
            }
            underWay--;
            idle.add(this);
        }
    }
}
