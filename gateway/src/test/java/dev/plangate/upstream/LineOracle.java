package dev.plangate.upstream;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import dev.plangate.io.Body;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A child's output in reads of any size, against splitting the whole. */
public final class LineOracle {
    private static final int LIMIT = 40;
    private static final String DROPPED = "\ndropped";

    private LineOracle() {}

    public static void check(Input input) throws IOException {
        List<String> expected = Arrays.stream(new String(input.bytes(), StandardCharsets.ISO_8859_1).split("\n"))
                .filter(line -> !line.isEmpty())
                .map(line -> line.length() > LIMIT ? DROPPED : line)
                .toList();
        Expect.same(read(input.bytes(), Integer.MAX_VALUE), expected, "the lines of one read");
        Expect.same(read(input.bytes(), 3), expected, "the lines of short reads");
    }

    private static List<String> read(byte[] bytes, int chunk) throws IOException {
        List<String> lines = new ArrayList<>();
        LineReader reader = new LineReader(() -> new Body(LIMIT), new LineReader.Lines() {
            @Override
            public void onLine(Body line) {
                lines.add(new String(line.array(), 0, line.length(), StandardCharsets.ISO_8859_1));
            }

            @Override
            public void onDropped(LineReader.Ends ends, RuntimeException why) {
                Expect.that(ends.head().length() + ends.tail().length() < 1024, "only the ends are kept", ends);
                lines.add(DROPPED);
            }
        });
        reader.readAll(new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, Math.min(length, chunk));
            }
        });
        return lines;
    }
}
