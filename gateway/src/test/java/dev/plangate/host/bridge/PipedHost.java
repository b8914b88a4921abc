package dev.plangate.host.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A host at the other end of a bridge's stdio. In what it sends and gets, ' stands for ". */
final class PipedHost implements AutoCloseable {
    private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    private final OutputStream stdin;
    private final Thread bridge;

    PipedHost(BridgeSettings settings) throws IOException {
        Pipe pipe = Pipe.open();
        stdin = Channels.newOutputStream(pipe.sink());
        OutputStream stdout = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                lines.add(toString(UTF_8));
                reset();
            }
        };
        bridge = Bridge.start("test", () -> {
            try (Bridge running = new Bridge(settings, stdout, log -> {})) {
                running.carry(Channels.newInputStream(pipe.source()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    void send(String line) throws IOException {
        stdin.write((line.replace('\'', '"') + "\n").getBytes(UTF_8));
    }

    String line() throws InterruptedException {
        String line = lines.poll(20, TimeUnit.SECONDS);
        assertThat(line).as("a line on stdout").endsWith("\n").hasLineCount(1);
        return line.substring(0, line.length() - 1).replace('"', '\'');
    }

    JsonNode message() throws InterruptedException {
        String line = lines.poll(20, TimeUnit.SECONDS);
        assertThat(line).as("a line on stdout").isNotNull();
        return Json.parse(line);
    }

    void assertQuiet() throws InterruptedException {
        assertThat(lines.poll(200, TimeUnit.MILLISECONDS)).isNull();
    }

    void closeStdin() throws IOException {
        stdin.close();
    }

    boolean isRunning() {
        return bridge.isAlive();
    }

    @Override
    public void close() {
        bridge.interrupt();
    }
}
