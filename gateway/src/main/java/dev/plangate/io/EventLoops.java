package dev.plangate.io;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadEventLoop;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** One event loop for each core, on the native transport where there is one. Listeners and clients share them. */
public final class EventLoops implements AutoCloseable {
    static {
        // Netty's own events would load the flight recorder at every start.
        System.getProperties().putIfAbsent("io.netty.jfr.enabled", "false");
        // By default Netty takes a stack trace for one buffer in 128. Tests ask for every one, with this property.
        if (System.getProperty("io.netty.leakDetection.level") == null) {
            ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        }
    }

    private final boolean epoll = Epoll.isAvailable();
    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(
            Runtime.getRuntime().availableProcessors(),
            new DefaultThreadFactory("loop", true),
            epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());

    /** Loads the native transport and the buffers' allocator, which the first listener would otherwise wait for. */
    public static void loadTransport() {
        Epoll.isAvailable();
        ByteBufAllocator.DEFAULT.isDirectBufferPooled();
    }

    /** Makes what follows a future run on {@code loop}, whichever thread completes it. Call it on that loop. */
    public static <T> CompletableFuture<T> resumeOn(EventLoop loop, CompletableFuture<T> future) {
        if (future.isDone()) {
            return future;
        }
        CompletableFuture<T> resumed = new CompletableFuture<>();
        Futures.then(
                future,
                value -> runOn(loop, () -> resumed.complete(value)),
                failure -> runOn(loop, () -> resumed.completeExceptionally(failure)));
        return resumed;
    }

    /** Completes once the loop has read its other ready sockets, and run the tasks that wait. Call it on that loop. */
    public static <T> CompletableFuture<T> afterOthers(EventLoop loop, T value) {
        if (loop.isShuttingDown()) {
            return CompletableFuture.completedFuture(value);
        }
        CompletableFuture<T> turn = new CompletableFuture<>();
        loop.execute(() -> turn.complete(value));
        return turn;
    }

    /**
     * As {@link #afterOthers}, but at once when no task waits. Calls that go through their stages in step find each
     * stage's code in the processor's caches, which one call's whole path overflows.
     */
    public static <T> CompletableFuture<T> inStep(EventLoop loop, T value) {
        return loop instanceof SingleThreadEventLoop own && own.pendingTasks() > 0
                ? afterOthers(loop, value)
                : CompletableFuture.completedFuture(value);
    }

    /** Runs a task at once when already on {@code loop}, and otherwise hands it over. */
    public static void runOn(EventLoop loop, Runnable task) {
        if (loop.inEventLoop()) {
            task.run();
        } else {
            Wakeups.handOver(loop, task);
        }
    }

    /** Runs a task after a delay, unless the returned future is cancelled first. */
    @CanIgnoreReturnValue
    public static Future<?> after(EventLoop loop, Duration delay, Runnable task) {
        return loop.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    public EventLoopGroup group() {
        return group;
    }

    public EventLoop next() {
        return group.next();
    }

    public Class<? extends ServerSocketChannel> listenerType() {
        return epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class;
    }

    public Class<? extends SocketChannel> socketType() {
        return epoll ? EpollSocketChannel.class : NioSocketChannel.class;
    }

    @Override
    public void close() {
        group.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
