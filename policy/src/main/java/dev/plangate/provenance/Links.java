package dev.plangate.provenance;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Marks URLs exactly as they were written, but for the case of scheme and host. */
final class Links {
    private static final int LONGEST = 4096;
    private static final int MOST_ENDS = 4;

    /** Each link inside another is read again for itself, so this bounds how often a byte is read. */
    private static final int MOST_INNER_LINKS = 4;

    private static final String PUNCTUATION = ".,;:!?*_~')]}";
    private static final long HTTP = Commands.pack("http");
    private static final long HTTPS = Commands.pack("https");
    private static final long WS = Commands.pack("ws");
    private static final long WSS = Commands.pack("wss");

    private Links() {}

    /** Whatever stands before the scheme, such as a diff's plus. */
    static boolean beginsAt(Atoms atom) {
        if (!Chars.startsWith(atom.text, atom.gapFrom, atom.gapTo, "://")) {
            return false;
        }
        long scheme = Eights.lower(Eights.rest(atom.text, startOfScheme(atom), atom.gapFrom));
        return scheme == HTTPS || scheme == HTTP || scheme == WSS || scheme == WS;
    }

    static void markAll(PlainText plain, Marker marker, MarkList marks) {
        Atoms atom = new Atoms(plain.bytes(), 0, plain.length());
        while (atom.advance()) {
            if (Chars.startsWith(atom.text, atom.gapFrom, atom.gapTo, "://")) {
                mark(atom, true, marker, marks);
            }
        }
    }

    static void mark(Atoms first, boolean followable, Marker marker, MarkList marks) {
        byte[] text = first.text;
        int start = startOfScheme(first);
        int end = endOf(text, first.gapTo, Math.min(first.end, start + LONGEST));
        int path = Chars.find(text, first.gapTo, end, "/?#)],*'");
        markHost(text, first.gapTo, path, end, marker, marks);
        if (!followable) {
            return;
        }
        // Brackets, commas and quotes belong to some URLs and close others, and a fragment is never sent.
        int cut = first.gapTo;
        for (int i = 0; i < MOST_ENDS && cut < end; i++) {
            cut = Chars.find(text, cut + 1, end, ")]},*'#|");
            if (cut < end) {
                marks.add(markOf(text, start, cut, marker));
            }
        }
        int next = nextOfList(text, first.gapTo, end);
        if (next < end) {
            marks.add(markOf(text, start, next, marker));
        }
        marks.add(markOf(text, start, end, marker));
        int bare = end;
        while (bare > first.to && Chars.isAny(text[bare - 1], PUNCTUATION)) {
            bare--;
        }
        // Some of the punctuation may be the URL's own, as in "(see https://a.example/b_(c)).".
        for (int last = Math.min(end - 1, bare + MOST_ENDS); last >= bare; last--) {
            marks.add(markOf(text, start, last, marker));
        }
    }

    static long markOf(String url, Marker marker) {
        byte[] text = url.getBytes(UTF_8);
        return markOf(text, 0, text.length, marker);
    }

    /** For a link that has no path, and so no last two segments. */
    static long frontPage(long host, Marker marker) {
        return marker.exact(host, "/");
    }

    private static int startOfScheme(Atoms first) {
        int start = first.gapFrom;
        while (start > 0 && first.gapFrom - start < 5 && Character.isLetter(first.text[start - 1])) {
            start--;
        }
        return start;
    }

    private static int endOf(byte[] text, int from, int limit) {
        int inner = 0;
        int end = from;
        while (end < limit && (Chars.kind(text[end]) != 0 || isInside(text[end]))) {
            if (text[end] == ':' && Chars.startsWith(text, end, limit, "://") && ++inner > MOST_INNER_LINKS) {
                break;
            }
            end++;
        }
        return end;
    }

    /** The semicolon before another link. Any other may begin a parameter, without which the URL is another. */
    private static int nextOfList(byte[] text, int from, int to) {
        int at = Chars.find(text, from, to, ";");
        while (at < to && !Chars.startsWith(text, at, to, ";https://") && !Chars.startsWith(text, at, to, ";http://")) {
            at = Chars.find(text, at + 1, to, ";");
        }
        return at;
    }

    private static boolean isInside(byte b) {
        return !Chars.isSpace(b) && b != PlainText.SYMBOL && !Chars.isAny(b, "\"<>`");
    }

    private static void markHost(byte[] text, int from, int path, int end, Marker marker, MarkList marks) {
        int start = path;
        while (start > from && text[start - 1] != '@') {
            start--;
        }
        Atoms host = new Atoms(text, start, path);
        if (host.advance()) {
            long mark = host.mark(marker, Marker.ATOM);
            marks.add(mark);
            if (path + 1 >= end || text[path] != '/' || !Chars.isAlphanumeric(text[path + 1])) {
                marks.add(frontPage(mark, marker));
            }
        }
    }

    private static long markOf(byte[] text, int from, int to, Marker marker) {
        int path = Chars.find(text, Math.min(to, Chars.find(text, from, to, ":") + 3), to, "/?#");
        long origin = marker.folded(Marker.LINK, text, from, path);
        return marker.exact(origin, text, path, to == path + 1 && text[path] == '/' ? path : to);
    }
}
