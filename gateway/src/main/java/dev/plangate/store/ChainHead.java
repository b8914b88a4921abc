package dev.plangate.store;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A chain's newest record. A record's line is its body with {@code chain}, {@code seq} and {@code hash} added at the
 * end, and {@code hash} is the SHA-256 of the previous record's hash followed by the line up to {@code ,"hash"}.
 */
public record ChainHead(String chain, long seq, String hash) {
    private static final String NO_HASH = "0".repeat(64);
    private static final byte[] HASH_NAME = ascii(",\"hash\":\"");
    private static final int HASH_MEMBER_LENGTH = HASH_NAME.length + NO_HASH.length() + "\"}".length();

    /** A record in its place: the line to keep, and the head that it makes. */
    @SuppressWarnings("ArrayRecordComponent") // Handed over without a copy, and never compared.
    public record Link(byte[] line, ChainHead head) {}

    /** The place before a chain's first record. */
    public static ChainHead origin(String chain) {
        return new ChainHead(chain, 0, NO_HASH);
    }

    /** The place that a parsed line claims; empty when it is no audit record. */
    public static Optional<ChainHead> claimedBy(JsonNode line) {
        JsonNode chain = line.path("chain");
        JsonNode seq = line.path("seq");
        JsonNode hash = line.path("hash");
        return chain.isString() && hash.isString() && seq.isIntegralNumber() && seq.canConvertToLong()
                ? Optional.of(new ChainHead(chain.stringValue(), seq.longValue(), hash.stringValue()))
                : Optional.empty();
    }

    public Link append(byte[] body, MessageDigest sha256) {
        byte[] place = ascii(",\"chain\":\"" + chain + "\",\"seq\":" + (seq + 1));
        int hashed = body.length - 1 + place.length;
        byte[] line = Arrays.copyOf(body, hashed + HASH_MEMBER_LENGTH);
        ByteBuffer tail = ByteBuffer.wrap(line).position(body.length - 1).put(place);
        String next = hashAfter(line, hashed, sha256);
        tail.put(HASH_NAME).put(ascii(next)).put((byte) '"').put((byte) '}');
        return new Link(line, new ChainHead(chain, seq + 1, next));
    }

    /** Whether the line, which claims {@code claimedHash}, is byte for byte the one that follows this head. */
    public boolean isFollowedBy(byte[] line, String claimedHash, MessageDigest sha256) {
        int hashed = line.length - HASH_MEMBER_LENGTH;
        return hashed > 0
                && Arrays.equals(line, hashed, hashed + HASH_NAME.length, HASH_NAME, 0, HASH_NAME.length)
                && hashAfter(line, hashed, sha256).equals(claimedHash);
    }

    private String hashAfter(byte[] line, int length, MessageDigest sha256) {
        sha256.update(ascii(hash));
        sha256.update(line, 0, length);
        return HexFormat.of().formatHex(sha256.digest());
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
