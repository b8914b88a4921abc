package dev.plangate.telemetry;

import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * W3C Trace Context and Baggage, as they travel in {@code _meta} and in headers. Each value is bounded, printable ASCII,
 * so it is safe in a header. A malformed one counts as absent.
 */
public record TraceContext(
        @Nullable String parent,
        @Nullable String state,
        @Nullable String baggage) {
    static final String PARENT = "traceparent";
    static final String STATE = "tracestate";
    static final String BAGGAGE = "baggage";
    static final TraceContext NONE = new TraceContext(null, null, null);

    private static final AsciiString PARENT_HEADER = AsciiString.cached(PARENT);
    private static final AsciiString BAGGAGE_HEADER = AsciiString.cached(BAGGAGE);
    private static final String PARENT_FORM = "xx-" + "x".repeat(32) + "-" + "x".repeat(16) + "-xx";
    private static final int TRACE_ID_START = 3;
    private static final int TRACE_ID_END = 35;
    private static final int LONGEST_STATE = 512;
    private static final int LONG_ENTRY = 128;
    private static final int LONGEST_BAGGAGE = 8192;

    public static boolean isHeader(String name) {
        return name.equals(PARENT) || name.equals(STATE) || name.equals(BAGGAGE);
    }

    static TraceContext of(HttpHeaders headers) {
        if (!headers.contains(PARENT_HEADER) && !headers.contains(BAGGAGE_HEADER)) {
            return NONE;
        }
        List<String> parents = headers.getAll(PARENT_HEADER);
        return checked(
                parents.size() == 1 ? parents.get(0) : null,
                String.join(",", headers.getAll(STATE)),
                String.join(",", headers.getAll(BAGGAGE_HEADER)));
    }

    /** Without its baggage, which stays where it is. */
    static TraceContext of(RawObject params) {
        RawObject meta = params.object(Mcp.META);
        return meta.has(PARENT) ? checked(shortText(meta, PARENT), shortText(meta, STATE), null) : NONE;
    }

    @Nullable
    String traceId() {
        return parent == null ? null : parent.substring(TRACE_ID_START, TRACE_ID_END);
    }

    /** Adds what {@code _meta} lacks, and changes nothing that it has. */
    RawObject addTo(RawObject params) {
        RawObject meta = params.object(Mcp.META);
        RawObject added = parent == null || meta.has(PARENT) ? params : replaceIn(params);
        return baggage == null || meta.has(BAGGAGE) ? added : added.withMeta(BAGGAGE, RawJson.of(baggage));
    }

    /** A state belongs to its parent, so the two are replaced together. */
    RawObject replaceIn(RawObject params) {
        if (parent == null) {
            return params;
        }
        RawObject replaced = params.withMeta(PARENT, RawJson.of(parent));
        return state == null ? replaced.withoutMeta(STATE::equals) : replaced.withMeta(STATE, RawJson.of(state));
    }

    Map<String, String> addTo(Map<String, String> headers) {
        if (parent == null && baggage == null) {
            return headers;
        }
        Map<String, String> all = new HashMap<>(headers);
        all.computeIfAbsent(PARENT, name -> parent);
        all.computeIfAbsent(STATE, name -> state);
        all.computeIfAbsent(BAGGAGE, name -> baggage);
        return all;
    }

    private static TraceContext checked(@Nullable String parent, @Nullable String state, @Nullable String baggage) {
        boolean valid = parent != null && printable(parent, LONGEST_STATE) != null && isParent(parent);
        return new TraceContext(
                valid ? parent : null,
                valid && state != null ? printable(shortened(state), LONGEST_STATE) : null,
                printable(baggage, LONGEST_BAGGAGE));
    }

    /** By whole entries, as the standard says: the long ones go first, and then the last. */
    private static String shortened(String state) {
        if (state.length() <= LONGEST_STATE) {
            return state;
        }
        String rest = Arrays.stream(state.split(",", 0))
                .filter(entry -> entry.length() <= LONG_ENTRY)
                .collect(Collectors.joining(","));
        return rest.length() <= LONGEST_STATE ? rest : rest.substring(0, rest.lastIndexOf(',', LONGEST_STATE));
    }

    private static @Nullable String shortText(RawObject meta, String name) {
        RawJson value = meta.raw(name);
        return value == null || value.size() > LONGEST_BAGGAGE ? null : value.string();
    }

    private static @Nullable String printable(@Nullable String text, int longest) {
        if (text == null || text.isBlank() || text.length() > longest) {
            return null;
        }
        for (int i = 0; i < text.length(); i++) {
            if ((text.charAt(i) < ' ' && text.charAt(i) != '\t') || text.charAt(i) > '~') {
                return null;
            }
        }
        return text;
    }

    /** A version after 00 may append fields. */
    private static boolean isParent(String text) {
        int length = PARENT_FORM.length();
        if (text.length() < length
                || text.startsWith("ff")
                || (text.length() > length && (text.startsWith("00") || text.charAt(length) != '-'))) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            boolean hex = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
            if (PARENT_FORM.charAt(i) == '-' ? c != '-' : !hex) {
                return false;
            }
        }
        return !isZero(text, TRACE_ID_START, TRACE_ID_END) && !isZero(text, TRACE_ID_END + 1, length - 3);
    }

    private static boolean isZero(String text, int from, int to) {
        int i = from;
        while (i < to && text.charAt(i) == '0') {
            i++;
        }
        return i == to;
    }
}
