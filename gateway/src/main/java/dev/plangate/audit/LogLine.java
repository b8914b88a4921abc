package dev.plangate.audit;

import dev.plangate.document.Json;
import dev.plangate.store.ChainHead;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A line that claims a place in a chain. Nothing that it says has been checked. */
@SuppressWarnings("ArrayRecordComponent") // Handed over without a copy, and never compared.
public record LogLine(byte[] text, ObjectNode json, ChainHead place) {
    /** Of a chain's id, or a hash. Readers keep many of them. */
    private static final int LONGEST_NAME = 64;

    /** Empty when it is no audit record. */
    public static Optional<LogLine> parse(byte[] text) {
        try {
            JsonNode json = Json.parse(text);
            return placeIn(json).map(place -> new LogLine(text, (ObjectNode) json, place));
        } catch (JacksonException e) {
            return Optional.empty();
        }
    }

    static Optional<ChainHead> placeIn(JsonNode json) {
        return ChainHead.claimedBy(json)
                .filter(place ->
                        place.chain().length() <= LONGEST_NAME && place.hash().length() <= LONGEST_NAME);
    }

    static Optional<Instant> timeIn(JsonNode member) {
        try {
            return Optional.of(Instant.parse(member.stringValue("")));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    public String type() {
        return json.path("type").stringValue("");
    }

    public Optional<Instant> time() {
        return timeIn(json.path("time"));
    }

    /** Whether it is of a type that signs for its chain. */
    boolean isSigned() {
        return type().equals(SigningNotary.START) || type().equals(SigningNotary.CHECKPOINT);
    }

    boolean startsChain() {
        return place.seq() == 1 && type().equals(SigningNotary.START);
    }

    /** What a signed record says that it follows, so that it can be checked without the record before it. */
    ChainHead claimedPredecessor() {
        return startsChain()
                ? ChainHead.origin(place.chain())
                : new ChainHead(
                        place.chain(), place.seq() - 1, json.path("head").stringValue(""));
    }

    /** A tool may have changed white space or escapes, so a line that fails is tried again as it was written. */
    boolean follows(ChainHead before, MessageDigest sha256) {
        return before.isFollowedBy(text, place.hash(), sha256)
                || before.isFollowedBy(RecordWriter.ASCII.writeValueAsBytes(json), place.hash(), sha256);
    }

    AuditKeys.Signature signatureAfter(ChainHead before, AuditKeys keys) {
        return keys.check(json, SigningNotary.signedBytes(before, SigningNotary.unsigned(json)));
    }
}
