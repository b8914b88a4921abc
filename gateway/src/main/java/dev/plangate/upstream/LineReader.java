package dev.plangate.upstream;

import dev.plangate.io.Body;
import dev.plangate.io.BodyTooLargeException;
import dev.plangate.io.OverloadedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Splits a child's output into lines of bounded size. Of a line that is too long, only its two ends are kept. */
final class LineReader {
    private static final int END_BYTES = 256;

    interface Lines {
        /** Takes ownership of the line. */
        void onLine(Body line);

        void onDropped(Ends ends, RuntimeException why);
    }

    /** The first and last bytes of a line, which overlap in a short one. */
    record Ends(String head, String tail) {
        static Ends of(Body line) {
            int kept = Math.min(line.length(), END_BYTES);
            return new Ends(text(line.array(), 0, kept), text(line.array(), line.length() - kept, kept));
        }

        private Ends followedBy(byte[] bytes, int start, int end) {
            int kept = Math.min(end - start, END_BYTES);
            String last = tail + text(bytes, end - kept, kept);
            return new Ends(
                    head.length() >= END_BYTES ? head : head + text(bytes, start, kept),
                    last.substring(Math.max(0, last.length() - END_BYTES)));
        }

        private static String text(byte[] bytes, int start, int length) {
            return new String(bytes, start, length, StandardCharsets.UTF_8);
        }
    }

    private record Dropping(Ends ends, RuntimeException why) {}

    private final Supplier<Body> bodies;
    private final Lines lines;
    private Body line;
    private @Nullable Dropping dropping;

    LineReader(Supplier<Body> bodies, Lines lines) {
        this.bodies = bodies;
        this.lines = lines;
        this.line = bodies.get();
    }

    /** Blocks until the stream ends. */
    void readAll(InputStream in) throws IOException {
        byte[] buffer = new byte[32 * 1024];
        try (in) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                int start = 0;
                for (int i = 0; i < count; i++) {
                    if (buffer[i] == '\n') {
                        append(buffer, start, i);
                        endLine();
                        start = i + 1;
                    }
                }
                append(buffer, start, count);
            }
            endLine();
        } finally {
            line.close();
        }
    }

    private void append(byte[] bytes, int start, int end) {
        if (dropping == null) {
            try {
                line.append(ByteBuffer.wrap(bytes, start, end - start));
                return;
            } catch (BodyTooLargeException | OverloadedException e) {
                dropping = new Dropping(Ends.of(line), e);
                line.close();
                line = bodies.get();
            }
        }
        dropping = new Dropping(dropping.ends.followedBy(bytes, start, end), dropping.why);
    }

    private void endLine() {
        if (dropping != null) {
            lines.onDropped(dropping.ends, dropping.why);
            dropping = null;
        } else if (line.length() > 0) {
            Body whole = line;
            line = bodies.get();
            lines.onLine(whole);
        }
    }
}
