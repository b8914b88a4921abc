package dev.plangate.bundle;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPOutputStream;

/**
 * After {@code tar}, reads each entry's name, size, type and content. The archive is put together here, since no
 * mutation of a compressed one would get past its checksum.
 */
public final class BundleOracle {
    private static final int BLOCK = 512;
    private static final int MOST_ENTRIES = 4;

    private BundleOracle() {}

    public static void check(Input input) throws IOException {
        if (!input.field(0).equals("tar")) {
            return;
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream tar = new GZIPOutputStream(packed)) {
            for (int at = 1; at < 4 * MOST_ENTRIES && !input.field(at).isEmpty(); at += 4) {
                byte[] content = input.field(at + 3).getBytes(StandardCharsets.UTF_8);
                String size = input.field(at + 1).isEmpty() ? "%011o".formatted(content.length) : input.field(at + 1);
                ByteBuffer header = ByteBuffer.allocate(BLOCK);
                put(header, 0, input.field(at));
                put(header, 124, size);
                put(header, 156, input.field(at + 2));
                put(header, 257, "ustar\0" + "00");
                tar.write(header.array());
                tar.write(content);
                tar.write(new byte[-content.length & (BLOCK - 1)]);
            }
        }
        Expect.unless(BundleException.class, () -> Archive.unpack(packed.toByteArray()))
                .ifPresent(files -> files.keySet()
                        .forEach(name ->
                                Expect.that(!("/" + name + "/").matches("(?s).*/\\.{0,2}/.*"), "it is plain", name)));
        Expect.unless(BundleException.class, () -> Bundle.load(packed.toByteArray(), null, ""));
    }

    private static void put(ByteBuffer header, int offset, String field) {
        byte[] bytes = field.getBytes(StandardCharsets.ISO_8859_1);
        header.put(offset, bytes, 0, Math.min(bytes.length, BLOCK - offset));
    }
}
