package dev.plangate.document;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a small text file however an editor saved it: UTF-8, UTF-16 or UTF-32, with any line ends. */
public final class TextFile {
    public static final int MAX_BYTES = 4 << 20;

    private TextFile() {}

    /** The text without a byte order mark, its lines ending in LF. Throws {@link BadInputException}. */
    public static String read(Path file) {
        return read(file, MAX_BYTES);
    }

    /** The same with another limit, which is a whole number of MiB. */
    public static String read(Path file, int maxBytes) {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file, "cannot read: it is a folder, not a file");
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(maxBytes + 1);
        } catch (IOException e) {
            throw BadInputException.cannot("read", file, e);
        }
        return decode(file, bytes, maxBytes);
    }

    /** What {@link #read} would give, once this text is written to the file. */
    public static String asIfWritten(Path file, String text) {
        return decode(file, text.getBytes(StandardCharsets.UTF_8), MAX_BYTES);
    }

    private static String decode(Path file, byte[] bytes, int maxBytes) {
        if (bytes.length > maxBytes) {
            throw new BadInputException(file, "the file is larger than the limit of " + (maxBytes >> 20) + " MiB");
        }
        Charset charset = charsetOf(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean failed = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), decoded, true)
                .isError();
        String text = decoded.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
        if (failed) {
            throw new BadInputException(
                    file, lineAt(text, text.length()), "the text is not valid " + charset + "; save the file as UTF-8");
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    static int lineAt(String text, int index) {
        return 1 + (int) text.chars().limit(index).filter(c -> c == '\n').count();
    }

    /** By the byte order mark, or else by the zero bytes around a first character that is ASCII (YAML 1.2, 5.2). */
    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length >= 4 && bytes[0] == 0 && bytes[1] == 0) {
            return Charset.forName("UTF-32BE");
        }
        if (bytes.length >= 4 && bytes[2] == 0 && bytes[3] == 0) {
            return Charset.forName("UTF-32LE");
        }
        if (bytes.length >= 2 && (bytes[0] == 0 || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF))) {
            return StandardCharsets.UTF_16BE;
        }
        if (bytes.length >= 2 && (bytes[1] == 0 || (bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE))) {
            return StandardCharsets.UTF_16LE;
        }
        return StandardCharsets.UTF_8;
    }
}
