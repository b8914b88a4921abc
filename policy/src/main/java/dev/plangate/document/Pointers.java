package dev.plangate.document;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;

/** Keys as the segments of a JSON Pointer (RFC 6901), which nested argument names borrow. */
public final class Pointers {
    private Pointers() {}

    public static String child(String pointer, String key) {
        return pointer + "/" + escape(key);
    }

    /** The pointer in a URI's fragment. Throws {@link IllegalArgumentException} for a malformed escape. */
    public static String ofFragment(String fragment) {
        return URLDecoder.decode(fragment.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    public static String escape(String key) {
        return key.replace("~", "~0").replace("/", "~1");
    }

    public static String unescape(String segment) {
        return segment.replace("~1", "/").replace("~0", "~");
    }
}
