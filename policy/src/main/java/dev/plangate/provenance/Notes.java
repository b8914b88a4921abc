package dev.plangate.provenance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.plangate.contract.OutputTrust;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns text that a run is about to receive into the pages that its ledger lacks. It changes no ledger. */
@SuppressWarnings("ByteBufferBackingArray") // Text comes in buffers that wrap arrays, and so have no offset.
public final class Notes {
    /** What a page and a mark take in memory at most. A text weighs this or its length, whichever is more. */
    private static final int PAGE_WEIGHT = 128;

    private static final int MARK_WEIGHT = 24;
    private static final int MARKS_A_PAGE = 1 << 15;
    private static final Set<String> ID_KEYS = Set.of(
            "id", "uuid", "key", "number", "name", "full_name", "slug", "uri", "sha", "ref", "ts", "login", "path");

    private final Ledger ledger;
    private final Marker marker;
    private final Origin origin;
    private final List<ByteBuffer> text;
    private final @Nullable ByteBuffer arguments;

    private Notes(Ledger ledger, Origin origin, Said said) {
        this.ledger = ledger;
        this.marker = ledger.marker();
        this.origin = origin;
        this.text = said.text();
        this.arguments = origin.mutates() ? said.arguments() : null;
    }

    /**
     * Gives no page when nothing is new, so a repeated result costs nothing. Text that does not fit gives a page that
     * says so. It takes time in proportion to the text.
     *
     * @param limit for the ledger's whole weight
     */
    public static List<byte[]> of(Ledger ledger, Origin origin, Said said, long limit) {
        return new Notes(ledger, origin, said).pages(limit - ledger.weight());
    }

    private List<byte[]> pages(long room) {
        int flags = (origin.trust() == OutputTrust.TRUSTED ? 0 : Page.UNTRUSTED)
                | (origin.sensitive() ? Page.SENSITIVE : 0);
        long identity = text.isEmpty() || (flags == 0 && origin.steps().isEmpty()) ? 0 : identity();
        boolean fresh = identity != 0 && !ledger.holds(identity);
        long bytes = 0;
        for (ByteBuffer part : text) {
            bytes += fresh ? part.remaining() : 0;
        }
        if (bytes > room) {
            return lost(fresh ? flags : 0);
        }
        MarkList marks = new MarkList(bytes, (room - PAGE_WEIGHT) / MARK_WEIGHT);
        origin.uses().forEach(marks::add);
        if (fresh) {
            markMentions(marks);
            text.forEach(part -> mark(part.array(), part.position(), part.limit(), marks));
            // Last, so that a ledger that has it has all the others.
            marks.add(identity);
        }
        if (marks.overflowed()) {
            return lost(fresh ? flags : 0);
        }
        int count = ledger.keepNew(marks.array(), marks.size());
        long weight = Math.max(bytes, PAGE_WEIGHT + (long) MARK_WEIGHT * count);
        List<byte[]> pages = new ArrayList<>(1);
        for (int start = 0; start < count; start += MARKS_A_PAGE) {
            LongBuffer some = LongBuffer.wrap(marks.array(), start, Math.min(MARKS_A_PAGE, count - start));
            pages.add(new Page(fresh ? flags : 0, start == 0 ? weight : 0, origin.source(), some)
                    .write(ledger.keyCheck()));
        }
        return pages;
    }

    /** What lets a call through may be lost in silence, since the call is then refused. */
    private List<byte[]> lost(int read) {
        int flags = read
                | ((read & Page.UNTRUSTED) == 0 ? 0 : Page.LOST_UNTRUSTED)
                | ((read & Page.SENSITIVE) == 0 ? 0 : Page.LOST_SENSITIVE);
        return ledger.has(flags)
                ? List.of()
                : List.of(new Page(flags, 0, origin.source(), LongBuffer.allocate(0)).write(ledger.keyCheck()));
    }

    /** Of the text, and of all that bears on which marks it gets. */
    private long identity() {
        int traits = (origin.mutates() ? 32 : 0)
                | (origin.trust() == OutputTrust.TRUSTED ? 16 : 0)
                | (origin.trust() == OutputTrust.NAMES ? 8 : 0)
                | (origin.sensitive() ? 4 : 0)
                | (origin.tree() ? 2 : 0)
                | (origin.creates() ? 1 : 0);
        long mark = marker.exact(marker.exact(Marker.RESULT, origin.server()) + traits, "");
        boolean lists = origin.trust() == OutputTrust.NAMES || !origin.steps().isEmpty();
        if (lists || origin.sensitive()) {
            mark = marker.exact(mark, origin.folder() + "\n" + origin.steps() + origin.sent());
        }
        for (ByteBuffer part : text) {
            mark = marker.exact(mark, part.array(), part.position(), part.limit());
        }
        return mark;
    }

    /** What a change's answer only repeats, as a diff does, came from the agent; or from text that has its marks. */
    private void markMentions(MarkList marks) {
        if (origin.trust() == OutputTrust.TRUSTED) {
            return;
        }
        int first = marks.size();
        Mentions mentions = new Mentions(marker, marks);
        text.forEach(part -> mentions.mark(part.array(), part.position(), part.limit()));
        if (arguments != null && marks.size() > first) {
            MarkList own = new MarkList(arguments.remaining(), 2L * arguments.remaining());
            new Mentions(marker, own).mark(arguments.array(), arguments.position(), arguments.limit());
            if (text.stream().anyMatch(Notes::addsALine)) {
                byte[] added = asAddedLines(arguments);
                new Mentions(marker, own).mark(added, 0, added.length);
            }
            marks.remove(first, own);
        }
    }

    private static boolean addsALine(ByteBuffer part) {
        byte[] json = part.array();
        for (int at = part.position() + 2; (at = Eights.find(json, at, part.limit(), '+', '+')) < part.limit(); at++) {
            if (json[at - 2] == '\\' && json[at - 1] == 'n') {
                return true;
            }
        }
        return false;
    }

    /** A diff's sign is part of the value that begins its line. */
    private static byte[] asAddedLines(ByteBuffer json) {
        return new String(json.array(), json.position(), json.remaining(), ISO_8859_1)
                .replace("\\n", "\\n+")
                .replace("\"", "\"+")
                .getBytes(ISO_8859_1);
    }

    /** Nor may such an echo clear a value: a document's target would go in as a payload, and come back as an id. */
    private Listing withoutEchoes(Listing listing) {
        return origin.mutates() ? listing.without(new Mentioned(ledger)) : listing;
    }

    private void mark(byte[] json, int from, int to, MarkList marks) {
        if (origin.trust() == OutputTrust.NAMES) {
            list(withoutEchoes(Listing.namesOn(marker, origin.server())), json, from, to, marks);
        } else if (origin.creates()) {
            list(withoutEchoes(Listing.idsOn(marker, origin.server())), json, from, to, marks);
        } else if (origin.trust() == OutputTrust.UNTRUSTED) {
            Listing ids = withoutEchoes(Listing.idsOn(marker, origin.server()));
            new JsonValues(Notes::namesAnId, (key, id, nested) -> ids.markWhole(id, marks)).walk(json, from, to);
        }
        for (Origin.Step step : origin.steps()) {
            list(Listing.ofStep(marker, step), json, from, to, marks);
        }
        if (origin.sensitive()) {
            new JsonValues(key -> true, new SensitiveText(marker, marks, origin.sent())::mark).walk(json, from, to);
        }
    }

    private void list(Listing listing, byte[] json, int from, int to, MarkList marks) {
        String folder = origin.folder();
        long salt = folder == null ? 0 : listing.in(folder, origin.tree());
        new JsonValues(key -> !key.equals("type"), (key, value, nested) -> listing.markParts(value, salt, marks))
                .walk(json, from, to);
    }

    private static boolean namesAnId(String key) {
        return ID_KEYS.contains(key)
                || key.endsWith("_id")
                || key.endsWith("Id")
                || key.endsWith("ID")
                || key.endsWith("_ids");
    }
}
