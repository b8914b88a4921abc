package dev.plangate.document;

/** Keys as the segments of a JSON Pointer (RFC 6901), which nested argument names borrow. */
public final class Pointers {
    private Pointers() {}

    public static String child(String pointer, String key) {
        return pointer + "/" + escape(key);
    }

    public static String escape(String key) {
        return key.replace("~", "~0").replace("/", "~1");
    }

    public static String unescape(String segment) {
        return segment.replace("~1", "/").replace("~0", "~");
    }
}
