package dev.plangate.rego.builtin;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/**
 * OPA's strings are bytes, which need not be UTF-8. A byte that is not becomes a lone surrogate from U+DC80 to U+DCFF, so
 * that it counts as one character and survives being encoded again.
 */
final class Utf8 {
    private static final int STRAY_BYTES = 0xDC00;
    private static final int REPLACEMENT = 0xFFFD;

    private Utf8() {}

    static String decode(byte[] bytes) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (STRAY_BYTES | (in.get() & 0xFF)));
        }
        return out.flip().toString();
    }

    static byte[] encode(String text) {
        if (text.codePoints().noneMatch(Utf8::isLoneSurrogate)) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        text.codePoints().forEach(c -> {
            if (c >= STRAY_BYTES + 0x80 && c <= STRAY_BYTES + 0xFF) {
                out.write(c);
            } else {
                out.writeBytes(
                        Character.toString(isLoneSurrogate(c) ? REPLACEMENT : c).getBytes(StandardCharsets.UTF_8));
            }
        });
        return out.toByteArray();
    }

    static boolean isLoneSurrogate(int codePoint) {
        return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    }
}
