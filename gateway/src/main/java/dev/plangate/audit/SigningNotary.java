package dev.plangate.audit;

import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import dev.plangate.store.ChainHead;
import dev.plangate.store.Notary;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Signs a chain's start and its checkpoints with the gateway's key. */
public final class SigningNotary implements Notary {
    static final String START = "start";
    static final String CHECKPOINT = "checkpoint";
    static final String SIGNATURE = "signature";

    private final SigningKey key;
    private final Clock clock;

    public SigningNotary(SigningKey key, Clock clock) {
        this.key = key;
        this.clock = clock;
    }

    @Override
    public String newChainId() {
        return RecordIds.next(clock.millis());
    }

    @Override
    public byte[] start(ChainHead origin, @Nullable ChainHead previous) {
        JsonNode link = previous == null
                ? Json.object().nullNode()
                : Json.object()
                        .put("chain", previous.chain())
                        .put("seq", previous.seq())
                        .put("hash", previous.hash());
        return sign(origin, new RecordWriter(START, clock).treeIfAny("previous", link));
    }

    @Override
    public byte[] checkpoint(ChainHead head, boolean closing) {
        return sign(
                head,
                new RecordWriter(CHECKPOINT, clock).text("head", head.hash()).flag("closing", closing));
    }

    /** A signature covers the record's place and all its other members. The prefix keeps it from any other use. */
    static byte[] signedBytes(ChainHead before, ObjectNode unsigned) {
        return ("plangate-audit-1\n" + before.chain() + "\n" + (before.seq() + 1) + "\n" + before.hash() + "\n"
                        + RecordWriter.ASCII.writeValueAsString(unsigned))
                .getBytes(StandardCharsets.UTF_8);
    }

    private byte[] sign(ChainHead before, RecordWriter record) {
        ObjectNode body = (ObjectNode) Json.parse(
                record.text("kid", key.verifyingKey().id()).finish(false).body());
        byte[] signature = key.sign(signedBytes(before, body));
        body.put(SIGNATURE, Base64.getUrlEncoder().withoutPadding().encodeToString(signature));
        return RecordWriter.ASCII.writeValueAsBytes(body);
    }
}
