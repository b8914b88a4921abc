package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Plays hosts. Each has a connection, with one call on it at a time, and checks every answer. */
final class Load implements AutoCloseable {
    static final String REVISION = "2025-06-18";
    static final String SESSION = "mcp-session-id";

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    static final String INITIALIZE = """
            {"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"%s",\
            "capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}""".formatted(REVISION);
    private static final byte[] INITIALIZED =
            "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}".getBytes(UTF_8);

    private final Loop loop = new Loop("load");
    private final Calls calls;
    private final String planToken;

    Load(Calls calls, String planToken) {
        this.calls = calls;
        this.planToken = planToken;
    }

    /** Each connection has one session. */
    Hosts connect(Target target, int count) throws InterruptedException {
        return connect(
                target, count, Collections.nCopies(count, new Caller(Gateway.AGENT_KEY, planToken, Caller.TOOL)));
    }

    /** Each caller gets a session. They are dealt out to the connections, and take turns on them. */
    Hosts connect(Target target, int connections, List<Caller> callers) throws InterruptedException {
        Hosts hosts = new Hosts(target);
        for (int i = 0; i < connections; i++) {
            hosts.add();
        }
        for (int i = 0; i < callers.size(); i++) {
            hosts.open(callers.get(i), i % connections);
        }
        return hosts;
    }

    @Override
    public void close() {
        loop.close();
    }

    /** Hosts of one target. Their calls run on the loop, while the caller of {@link #callFor} waits. */
    final class Hosts {
        private final Target target;
        private final List<Host> all = new ArrayList<>();
        private final CompletableFuture<Void> failed = new CompletableFuture<>();

        private volatile Shape shape = Shape.USUAL;

        private Hosts(Target target) {
            this.target = target;
        }

        Target target() {
            return target;
        }

        int connections() {
            return all.size();
        }

        Hosts making(Shape calls) {
            shape = calls;
            return this;
        }

        /** Keeps {@code count} hosts calling, and gives each call's nanoseconds. None is in flight afterwards. */
        LongStream callFor(Duration time, int count) throws InterruptedException {
            Burst burst = new Burst(System.nanoTime() + time.toNanos(), count);
            loop.group().execute(() -> all.subList(0, count).forEach(burst::callFrom));
            await(burst.ended, time.plus(PATIENCE));
            return burst.nanos.build();
        }

        /**
         * Calls fall due at even intervals, however the earlier ones fare. Each one's nanoseconds count from when it was
         * due, so a stall is charged to every call that it held up.
         */
        LongStream callAtRate(double perSecond, int count) throws InterruptedException {
            Timetable timetable = new Timetable(1e9 / perSecond, count);
            loop.group().execute(timetable::begin);
            await(timetable.ended, PATIENCE.plusSeconds((long) (count / perSecond)));
            return timetable.nanos.build();
        }

        /** A session's first call costs more than its others. */
        void callFromEverySession() throws InterruptedException {
            for (int turn = all.get(0).sessions.size(); turn > 0; turn--) {
                callFor(Duration.ZERO, all.size());
            }
        }

        private void add() throws InterruptedException {
            Host host = new Host();
            new Bootstrap()
                    .group(loop.group())
                    .channel(loop.socketType())
                    .handler(Loop.http(HttpResponseDecoder::new, () -> host))
                    .connect(target.url().getHost(), target.url().getPort())
                    .sync();
            all.add(host);
        }

        private void open(Caller caller, int connection) throws InterruptedException {
            CompletableFuture<Void> ready = new CompletableFuture<>();
            loop.group().execute(() -> all.get(connection).initialize(new Session(caller), ready));
            await(ready, PATIENCE);
        }

        private void await(CompletableFuture<Void> done, Duration limit) throws InterruptedException {
            try {
                CompletableFuture.anyOf(failed, done).get(limit.toMillis(), TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw new BenchFailure(target.name() + ": " + e.getCause().getMessage());
            } catch (TimeoutException e) {
                throw new BenchFailure(target.name() + " gave no answer for " + PATIENCE.toSeconds() + " s");
            }
        }

        private static final class Burst {
            private final long end;
            private final LongStream.Builder nanos = LongStream.builder();
            private final CompletableFuture<Void> ended = new CompletableFuture<>();
            private int calling;

            Burst(long end, int calling) {
                this.end = end;
                this.calling = calling;
            }

            void callFrom(Host host) {
                host.call((sent, answered) -> {
                    nanos.add(answered - sent);
                    if (answered - end < 0) {
                        callFrom(host);
                    } else if (--calling == 0) {
                        ended.complete(null);
                    }
                });
            }
        }

        private final class Timetable {
            private final double interval;
            private final int count;
            private final Deque<Host> idle = new ArrayDeque<>(all);
            private final LongStream.Builder nanos = LongStream.builder();
            private final CompletableFuture<Void> ended = new CompletableFuture<>();
            private long start;
            private int sent;
            private int answered;
            private boolean sleeping;

            Timetable(double interval, int count) {
                this.interval = interval;
                this.count = count;
            }

            void begin() {
                start = System.nanoTime();
                sendWhatIsDue();
            }

            private void sendWhatIsDue() {
                while (sent < count && !idle.isEmpty() && !sleeping) {
                    long due = start + (long) (sent * interval);
                    long early = due - System.nanoTime();
                    if (early > 0) {
                        sleeping = true;
                        var unused = loop.group().schedule(this::wake, early, TimeUnit.NANOSECONDS);
                    } else {
                        sent++;
                        send(idle.remove(), due);
                    }
                }
            }

            private void wake() {
                sleeping = false;
                sendWhatIsDue();
            }

            private void send(Host host, long due) {
                host.call((left, back) -> {
                    nanos.add(back - due);
                    idle.add(host);
                    if (++answered == count) {
                        ended.complete(null);
                    }
                    sendWhatIsDue();
                });
            }
        }

        private final class Session {
            private final Caller caller;
            private final String name = UUID.randomUUID().toString().substring(0, 8);
            private byte[] head;
            private int posts;

            Session(Caller caller) {
                this.caller = caller;
                this.head = headWith("");
            }

            /** Every target gets the same headers, whether it reads them or not. */
            byte[] headWith(String more) {
                return ("POST " + target.url().getPath() + " HTTP/1.1\r\nhost: "
                                + target.url().getAuthority() + "\r\nauthorization: Bearer " + caller.key()
                                + "\r\naccept: application/json, text/event-stream\r\ncontent-type: application/json\r\n"
                                + more + "content-length: ")
                        .getBytes(US_ASCII);
            }
        }

        private final class Host extends SimpleChannelInboundHandler<FullHttpResponse> {
            private final List<Session> sessions = new ArrayList<>();
            private int turn;
            private Channel channel;
            private Consumer<FullHttpResponse> reader;

            void initialize(Session session, CompletableFuture<Void> ready) {
                post(session, INITIALIZE.getBytes(UTF_8), greeting -> {
                    require(greeting.headers().contains(SESSION), greeting);
                    session.head = session.headWith(
                            SESSION + ": " + greeting.headers().get(SESSION) + "\r\nmcp-protocol-version: " + REVISION
                                    + "\r\nplangate-plan: " + session.caller.planToken() + "\r\n");
                    post(session, INITIALIZED, accepted -> {
                        require(accepted.status().equals(HttpResponseStatus.ACCEPTED), accepted);
                        sessions.add(session);
                        ready.complete(null);
                    });
                });
            }

            void call(Answered then) {
                Session session = sessions.get(turn++ % sessions.size());
                Calls.Call call = calls.make(target.nextCall(), session.caller.tool(), shape);
                long sent = System.nanoTime();
                post(session, call.request(), response -> {
                    long now = System.nanoTime();
                    require(call.isAnsweredBy(ByteBufUtil.getBytes(response.content())), response);
                    then.at(sent, now);
                });
            }

            @SuppressWarnings("FutureReturnValueIgnored") // A void promise reports to exceptionCaught.
            private void post(Session session, byte[] body, Consumer<FullHttpResponse> onResponse) {
                reader = onResponse;
                String run = session.name + "-" + session.posts++ / shape.callsInARun();
                byte[] length = (body.length + "\r\nplangate-run: " + run + "\r\n\r\n").getBytes(US_ASCII);
                ByteBuf request = channel.alloc().ioBuffer(session.head.length + length.length + body.length);
                request.writeBytes(session.head).writeBytes(length).writeBytes(body);
                channel.writeAndFlush(request, channel.voidPromise());
            }

            @Override
            public void handlerAdded(ChannelHandlerContext context) {
                channel = context.channel();
            }

            @Override
            protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
                Consumer<FullHttpResponse> waiting = reader;
                reader = unasked -> require(false, unasked);
                waiting.accept(response);
            }

            @Override
            public void channelInactive(ChannelHandlerContext context) {
                failed.completeExceptionally(new BenchFailure("it closed a connection"));
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                failed.completeExceptionally(cause);
            }
        }
    }

    /** Takes two readings of {@link System#nanoTime}. */
    private interface Answered {
        void at(long sent, long answered);
    }

    private static void require(boolean right, FullHttpResponse response) {
        if (!right || response.status().code() / 100 != 2) {
            ByteBuf body = response.content();
            throw new BenchFailure("a response is not the server's answer to its request: " + response.status() + " "
                    + body.toString(body.readerIndex(), Math.min(body.readableBytes(), 2000), UTF_8));
        }
    }
}
