package dev.plangate.audit;

import dev.plangate.audit.Verification.Problem;
import dev.plangate.audit.Verification.Unclosed;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.Sha256;
import dev.plangate.key.VerifyingKey;
import dev.plangate.store.ChainHead;
import dev.plangate.store.Notary;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks a log line by line, in bounded memory. After a problem it carries on from what the line claims, so that
 * separate changes are each found where they are. It trusts only the keys that it is given.
 */
public final class AuditVerifier {
    private static final int MOST_PROBLEMS = 20;
    private static final int MOST_UNCLOSED = 100;

    private final Map<String, VerifyingKey> keys = new HashMap<>();
    private final MessageDigest sha256 = Sha256.newDigest();
    private final List<Problem> problems = new ArrayList<>();
    private final Deque<Unclosed> unclosed = new ArrayDeque<>();
    private long problemCount;
    private long line;
    private long records;
    private long chains;
    private long signatures;
    private @Nullable ChainHead head;
    private long signedUpTo;
    private boolean closed;

    public AuditVerifier(Collection<VerifyingKey> trusted) {
        trusted.forEach(key -> keys.put(key.id(), key));
    }

    /** Takes the next line, without its line ending. Empty lines are counted and skipped. */
    public void accept(byte[] text) {
        line++;
        if (text.length == 0) {
            return;
        }
        JsonNode json = parse(text);
        ChainHead place = ChainHead.claimedBy(json).orElse(null);
        if (place == null) {
            report(null, "this is not an audit record");
            return;
        }
        records++;
        String type = json.path("type").stringValue("");
        boolean signed = type.equals(SigningNotary.START) || type.equals(SigningNotary.CHECKPOINT);
        ChainHead before = head != null && head.chain().equals(place.chain())
                ? continueChain(head, place)
                : beginChain(place, type, json);
        if (before != null && checkHash(before, place, text, json) && signed) {
            checkSignature(before, place, (ObjectNode) json);
        }
        if (signed) {
            signedUpTo = place.seq();
        } else if (place.seq() - signedUpTo == Notary.MOST_UNSIGNED + 1) {
            report(
                    place,
                    "more than " + Notary.MOST_UNSIGNED + " records in a row are unsigned: checkpoints were removed");
        }
        closed = signed && json.path("closing").booleanValue(false);
        head = place;
    }

    public Verification finish() {
        noteEndOfChain(false);
        return new Verification(
                records, chains, signatures, List.copyOf(problems), problemCount, List.copyOf(unclosed), head);
    }

    /** Gives the head that the record should follow, or null when it is out of place. */
    private @Nullable ChainHead continueChain(ChainHead last, ChainHead place) {
        if (place.seq() <= last.seq()) {
            report(place, "it comes after seq " + last.seq() + ": a record was inserted, repeated or moved");
        } else if (closed) {
            report(place, "it comes after the chain's closing checkpoint: it was added");
        } else if (place.seq() > last.seq() + 1) {
            report(place, range(last.seq() + 1, place.seq() - 1) + " should come before it: removed or moved");
        } else {
            return last;
        }
        return null;
    }

    private @Nullable ChainHead beginChain(ChainHead place, String type, JsonNode json) {
        noteEndOfChain(true);
        chains++;
        signedUpTo = place.seq();
        if (place.seq() != 1 || !type.equals(SigningNotary.START)) {
            report(
                    place,
                    head == null
                            ? "the log does not begin with a start record: its head was cut"
                            : "the chain changes here without a start record: records were removed, inserted or moved");
            return null;
        }
        ChainHead named = ChainHead.claimedBy(json.path("previous")).orElse(null);
        if (!Objects.equals(named, head)) {
            report(place, brokenLink(named, head));
        }
        return ChainHead.origin(place.chain());
    }

    private static String brokenLink(@Nullable ChainHead named, @Nullable ChainHead found) {
        if (named == null) {
            return "this chain began a new log, yet records come before it: logs were joined or chains moved";
        }
        String follows = "this chain follows seq " + named.seq() + " of chain " + SafeText.excerpt(named.chain());
        if (found == null) {
            return follows + ", which is missing: the log's head was cut";
        } else if (!found.chain().equals(named.chain())) {
            return follows + ", which does not come before it: a chain was removed or moved";
        } else if (found.seq() != named.seq()) {
            return follows + ", which ends at seq " + found.seq() + ": records were removed from its end, or added";
        }
        return follows + ", whose hash differs: that chain was rewritten";
    }

    /** A tool may have changed white space or escapes, so a line that fails is tried again as it was written. */
    private boolean checkHash(ChainHead before, ChainHead place, byte[] text, JsonNode json) {
        boolean holds = before.isFollowedBy(text, place.hash(), sha256)
                || before.isFollowedBy(RecordWriter.ASCII.writeValueAsBytes(json), place.hash(), sha256);
        if (!holds) {
            report(place, "its hash does not match: this record was edited, or the one before it was replaced");
        }
        return holds;
    }

    private void checkSignature(ChainHead before, ChainHead place, ObjectNode json) {
        String kid = json.path("kid").stringValue("");
        VerifyingKey key = keys.get(kid);
        ObjectNode unsigned = json.deepCopy().remove(List.of(SigningNotary.SIGNATURE, "chain", "seq", "hash"));
        if (key == null) {
            report(
                    place,
                    "it is signed by the key " + SafeText.quote(kid) + ", which is not trusted: the log was forged,"
                            + " or the signing key has changed and --jwks must name the old one too");
        } else if (key.verifies(SigningNotary.signedBytes(before, unsigned), signature(json))) {
            signatures++;
        } else {
            report(
                    place,
                    "its signature does not hold: something in "
                            + range(Math.min(signedUpTo + 1, place.seq()), place.seq())
                            + ", or before, was changed and the chain rehashed");
        }
    }

    private void noteEndOfChain(boolean continued) {
        if (head != null && !closed) {
            if (unclosed.size() == MOST_UNCLOSED) {
                unclosed.removeFirst();
            }
            unclosed.add(new Unclosed(head.chain(), head.seq(), head.seq() - signedUpTo, continued));
        }
    }

    private void report(@Nullable ChainHead place, String message) {
        if (problemCount++ < MOST_PROBLEMS) {
            problems.add(new Problem(line, place, message));
        }
    }

    private static String range(long first, long last) {
        return first == last ? "seq " + first : "seq " + first + " to " + last;
    }

    private static byte[] signature(JsonNode json) {
        String text = json.path(SigningNotary.SIGNATURE).stringValue("");
        try {
            // The last character has spare bits, and only one spelling of them is the record that was written.
            byte[] signature = Base64.getUrlDecoder().decode(text);
            return Base64.getUrlEncoder()
                            .withoutPadding()
                            .encodeToString(signature)
                            .equals(text)
                    ? signature
                    : new byte[0];
        } catch (IllegalArgumentException e) {
            return new byte[0];
        }
    }

    private static JsonNode parse(byte[] text) {
        try {
            return Json.parse(text);
        } catch (JacksonException | NumberFormatException e) {
            return Json.object();
        }
    }
}
