package dev.plangate.host.bridge;

import dev.plangate.document.SafeText;
import dev.plangate.protocol.JsonPart;
import dev.plangate.protocol.Message;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/** Standard output, which carries whole messages and nothing else, and the log beside it. Safe for any thread. */
final class HostOutput {
    private static final int BYTE_ORDER_MARK = 3;

    private final OutputStream out;
    private final Consumer<String> log;
    private final byte[] buffer = new byte[16 << 10];
    private volatile String lastLogged = "";

    HostOutput(OutputStream out, Consumer<String> log) {
        this.out = out;
        this.log = log;
    }

    void send(Packet packet) {
        byte[] bytes = packet.body().array();
        write(bytes, bytes[0] < 0 ? BYTE_ORDER_MARK : 0, packet.body().length());
    }

    void send(Message message) {
        send(message.toJson());
    }

    void send(JsonPart json) {
        byte[] bytes = json.toBytes();
        write(bytes, 0, bytes.length);
    }

    /** Says the same thing only once in a row, however many retries meet it. */
    void log(String text) {
        if (!text.equals(lastLogged)) {
            lastLogged = text;
            log.accept(SafeText.visible(text));
        }
    }

    /** A line break in valid JSON can only be white space. Blocks while the host does not read. */
    private synchronized void write(byte[] bytes, int start, int length) {
        int end = length;
        while (bytes[end - 1] == '\n' || bytes[end - 1] == '\r') {
            end--;
        }
        try {
            int used = 0;
            for (int i = start; i < end; i++) {
                buffer[used++] = bytes[i] == '\n' || bytes[i] == '\r' ? (byte) ' ' : bytes[i];
                if (used == buffer.length) {
                    out.write(buffer);
                    used = 0;
                }
            }
            buffer[used++] = '\n';
            out.write(buffer, 0, used);
            out.flush();
        } catch (IOException e) {
            log("the host no longer reads");
        }
    }
}
