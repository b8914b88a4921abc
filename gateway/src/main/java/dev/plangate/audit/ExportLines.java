package dev.plangate.audit;

import dev.plangate.document.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Splits an export into lines, however a shell or an editor saved it: LF or CRLF, UTF-8 or UTF-16 with a BOM. */
public final class ExportLines {
    /** Far above any record. A longer line is cut here, and so fails as a record. */
    private static final int LONGEST_LINE = 4 << 20;

    private ExportLines() {}

    /** Throws {@link BadInputException}. */
    public static void forEach(Path file, Consumer<byte[]> action) {
        try (InputStream in = Files.newInputStream(file)) {
            forEach(in, action);
        } catch (IOException e) {
            throw BadInputException.cannot("read", file, e);
        }
    }

    public static void forEach(InputStream in, Consumer<byte[]> action) throws IOException {
        Reader reader = decode(in);
        StringBuilder line = new StringBuilder();
        char[] chunk = new char[64 * 1024];
        for (int count = reader.read(chunk); count >= 0; count = reader.read(chunk)) {
            int from = 0;
            for (int i = 0; i < count; i++) {
                if (chunk[i] == '\n') {
                    add(line, chunk, from, i);
                    action.accept(take(line));
                    from = i + 1;
                }
            }
            add(line, chunk, from, count);
        }
        if (!line.isEmpty()) {
            action.accept(take(line));
        }
    }

    private static void add(StringBuilder line, char[] chunk, int from, int to) {
        line.append(chunk, from, Math.min(to - from, LONGEST_LINE - line.length()));
    }

    private static byte[] take(StringBuilder line) {
        // The mark keeps padding from hiding whatever was cut off.
        String text = line.length() == LONGEST_LINE ? "..." : line.toString().strip();
        line.setLength(0);
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static Reader decode(InputStream in) throws IOException {
        PushbackInputStream stream = new PushbackInputStream(in, 3);
        byte[] first = stream.readNBytes(3);
        String mark = HexFormat.of().formatHex(first);
        if (!mark.equals("efbbbf")) {
            stream.unread(first);
        }
        Charset charset =
                mark.startsWith("fffe") || mark.startsWith("feff") ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        return new InputStreamReader(stream, charset);
    }
}
