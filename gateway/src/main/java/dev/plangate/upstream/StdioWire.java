package dev.plangate.upstream;

import dev.plangate.config.Transport;
import dev.plangate.io.Body;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.io.Threads;
import dev.plangate.protocol.Message;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stdio transport: a child process, with a thread of its own for each of the three pipes. A server that stops
 * reading or writing therefore stalls nothing but its own calls.
 */
final class StdioWire implements Wire, Wire.Slot {
    private static final Logger LOG = LoggerFactory.getLogger(StdioWire.class);
    private static final int MAX_QUEUED = 4096;
    private static final Duration LAST_WORDS = Duration.ofSeconds(1);

    /** Compared by identity, so that one can be taken out of the queue again. */
    private static final class Outgoing {
        private final byte[] line;
        private final @Nullable PendingRequest request;

        Outgoing(byte[] line, @Nullable PendingRequest request) {
            this.line = line;
            this.request = request;
        }
    }

    private final String server;
    private final Transport.Stdio transport;
    private final UpstreamContext context;
    private final Listener listener;
    private final BlockingQueue<Outgoing> queue = new LinkedBlockingQueue<>(MAX_QUEUED);
    private final Set<PendingRequest> written = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<ChildProcess> child = new CompletableFuture<>();
    private final AtomicBoolean begun = new AtomicBoolean();
    private final Thread writer;
    /** Why nothing more can be sent. Set once. */
    private final CompletableFuture<String> over = new CompletableFuture<>();

    StdioWire(String server, Transport.Stdio transport, UpstreamContext context, Listener listener) {
        this.server = server;
        this.transport = transport;
        this.context = context;
        this.listener = listener;
        this.writer = thread("stdin", this::startAndWrite);
    }

    @Override
    public CompletableFuture<Slot> reserve(EventLoop loop) {
        if (begun.compareAndSet(false, true)) {
            writer.start();
        }
        return EventLoops.resumeOn(loop, child).thenApply(started -> {
            if (over.isDone()) {
                throw UpstreamException.notRun(over.join());
            }
            return this;
        });
    }

    @Override
    public void send(byte[] request, PendingRequest pending) {
        Outgoing outgoing = new Outgoing(request, pending);
        if (!queue.offer(outgoing)) {
            pending.fail(UpstreamException.notRun("it has " + MAX_QUEUED + " messages that it has not read"));
            return;
        }
        // A call that timed out or was cancelled while it waited here must neither run nor keep its memory.
        Futures.then(pending.reply(), reply -> written.remove(pending), failure -> {
            queue.remove(outgoing);
            written.remove(pending);
        });
        if (over.isDone()) {
            failAll();
        }
    }

    @Override
    public void release() {}

    @Override
    public CompletableFuture<?> post(Message message) {
        return queue.offer(new Outgoing(message.toBytes(), null))
                ? CompletableFuture.completedFuture(message)
                : CompletableFuture.failedFuture(UpstreamException.notRun("it is not reading its input"));
    }

    @Override
    public CompletableFuture<?> close() {
        over.complete("its process was stopped");
        if (begun.compareAndSet(false, true)) {
            child.completeExceptionally(UpstreamException.notRun(over.join()));
        }
        return child.thenAcceptAsync(
                        process -> {
                            process.stop(writer::interrupt);
                            failAll();
                        },
                        task -> thread("stop", task).start())
                .exceptionally(neverStarted -> null);
    }

    private void startAndWrite() {
        Process process;
        try {
            ChildProcess started = new ChildProcess(server, transport, context);
            process = started.process();
            child.complete(started);
        } catch (IOException | RuntimeException e) {
            child.completeExceptionally(UpstreamException.notRun("it could not be started: " + e.getMessage()));
            return;
        }
        thread("stdout", () -> readOutput(process)).start();
        // A worker that outlives the server keeps its output open. The pause lets a last reply be read first.
        Futures.always(
                process.onExit(),
                () -> CompletableFuture.delayedExecutor(LAST_WORDS.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(() -> lose(process, "its process ended")));
        LineReader log = new LineReader(() -> new Body(StdioLog.LONGEST_LINE), new StdioLog(server));
        thread("stderr", () -> read(log, process.getErrorStream())).start();
        try (OutputStream in = process.getOutputStream()) {
            while (true) {
                write(queue.take(), in);
            }
        } catch (InterruptedException e) {
            LOG.debug("Server {}: closed its input", server);
        } catch (IOException e) {
            lose(process, "it closed its input");
        }
    }

    private void write(Outgoing next, OutputStream in) throws IOException {
        if (next.request != null) {
            written.add(next.request);
            if (over.isDone() || next.request.reply().isDone()) {
                written.remove(next.request);
                next.request.fail(UpstreamException.notRun(over.getNow("it was cancelled")));
                return;
            }
        }
        in.write(next.line);
        in.write('\n');
        in.flush();
    }

    private void readOutput(Process process) {
        try {
            StdioOutput output = new StdioOutput(server, context.parser(), listener);
            read(new LineReader(context::newResultBody, output), process.getInputStream());
        } finally {
            lose(process, "it closed its output");
        }
    }

    private void read(LineReader reader, InputStream pipe) {
        try {
            reader.readAll(pipe);
        } catch (IOException e) {
            LOG.debug("Server {}: a pipe closed: {}", server, e.getMessage());
        }
    }

    private void lose(Process process, String unlessExited) {
        String why = unlessExited;
        try {
            if (process.waitFor(200, TimeUnit.MILLISECONDS)) {
                why = "its process ended with status " + process.exitValue();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        over.complete(why);
        listener.onLost(why);
        failAll();
    }

    private void failAll() {
        String why = over.join();
        for (Outgoing unsent = queue.poll(); unsent != null; unsent = queue.poll()) {
            if (unsent.request != null) {
                unsent.request.fail(UpstreamException.notRun(why));
            }
        }
        written.forEach(request -> request.fail(UpstreamException.unknown(why)));
    }

    private Thread thread(String role, Runnable task) {
        return Threads.daemon("server-" + server + "-" + role, task);
    }
}
