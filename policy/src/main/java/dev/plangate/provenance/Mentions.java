package dev.plangate.provenance;

/**
 * Marks what untrusted text mentions that could become a target or a command. A lookup knows where its value ends and
 * a text does not say, so marks are made for each place where one could end. {@link Mentioned} is the other half.
 */
final class Mentions {
    /** A file's name is told apart by this many of its words. */
    static final int NAME_ATOMS = 5;

    private static final int WINDOW = 1 << 16;
    private static final int OVERLAP = 512;
    private static final int LONGEST_UNBROKEN = 4096;
    private static final int MOST_LAYERS = 3;
    private static final int SHORTEST_BASE64 = 8;
    private static final int FOLDERS = 16;

    private final Marker marker;
    private final MarkList marks;

    /** Serves each window in turn, so nothing may be read from it beyond a text's length. */
    private byte[] window = {};

    // The path that is being read: where its latest segments lie, and the mark of its last two.
    private final int[] segmentFrom = new int[FOLDERS];
    private final int[] segmentTo = new int[FOLDERS];
    private int depth;
    private long name;
    private int nameAtoms;

    Mentions(Marker marker, MarkList marks) {
        this.marker = marker;
        this.marks = marks;
    }

    /** Takes JSON as it came, a window at a time, so that a large result is never copied whole. */
    void mark(byte[] json, int from, int to) {
        int start = from;
        while (to - start > WINDOW && !marks.overflowed()) {
            int cut = breakBefore(json, start + WINDOW);
            markLayer(json, start, cut, 0, true);
            start = breakBefore(json, cut - OVERLAP);
        }
        if (!marks.overflowed()) {
            markLayer(json, start, to, 0, true);
        }
    }

    private static int breakBefore(byte[] json, int position) {
        for (int at = position; at > position - LONGEST_UNBROKEN; at--) {
            if (json[at] == ' ' || json[at] == '"' || (json[at] == '\\' && json[at + 1] == 'n')) {
                return at;
            }
        }
        return position;
    }

    private void markLayer(byte[] bytes, int from, int to, int layer, boolean withBase64) {
        PlainText plain =
                layer == 0 ? new PlainText(bytes, from, to, window(to - from)) : new PlainText(bytes, from, to);
        markAtoms(new Atoms(plain.bytes(), 0, plain.length()), layer == 0);
        if (layer == 0 && plain.hasRespelledALink()) {
            Links.markAll(PlainText.verbatim(bytes, from, to), marker, marks);
        }
        if (layer == MOST_LAYERS) {
            return;
        }
        byte[] disguised = plain.disguised();
        if (disguised.length > 0) {
            byte[] bare = Disguises.remove(disguised, disguised.length);
            markLayer(bare, 0, bare.length, layer + 1, layer == 0);
        }
        if (withBase64) {
            byte[] decoded = Disguises.base64In(plain.bytes(), plain.length(), SHORTEST_BASE64);
            if (decoded.length > 0) {
                markLayer(decoded, 0, decoded.length, layer + 1, true);
            }
        }
    }

    private byte[] window(int bytes) {
        if (window.length < PlainText.roomFor(bytes)) {
            window = new byte[PlainText.roomFor(bytes > WINDOW / 2 ? WINDOW : bytes)];
        }
        return window;
    }

    /** A link that was hidden is no link that the run read, so only {@code visible} ones may be followed. */
    private void markAtoms(Atoms atom, boolean visible) {
        long before = 0;
        depth = 0;
        nameAtoms = 0;
        while (atom.advance()) {
            if (atom.isDistinctive()) {
                marks.add(atom.mark(marker, Marker.ATOM));
            }
            // Most atoms are words after one space, which need nothing more.
            boolean inProse = atom.gapTo - atom.gapFrom == 1 && atom.text[atom.gapFrom] == ' ';
            if (!inProse && atom.isChannel()) {
                marks.add(atom.mark(marker, Marker.CHANNEL));
            }
            if (!inProse && Links.beginsAt(atom)) {
                Links.mark(atom, visible, marker, marks);
            }
            if (inProse && nameAtoms == 0) {
                depth = 0;
                push(atom.from, atom.to);
            } else {
                followPath(atom);
            }
            long word = atom.packed();
            if (Commands.mayBeginAt(atom, word, before)) {
                Commands.mark(atom.fromHere(), marker, marks);
            }
            before = word;
            if (nameAtoms == 0 && !Commands.mayBeKnown(word)) {
                atom.skipProse();
            }
        }
        endName();
    }

    /** Only a path's last two segments are marked, so that the folders on its way are not. */
    private void followPath(Atoms atom) {
        byte[] text = atom.text;
        int slash = atom.gapTo - 1;
        while (slash >= atom.gapFrom && (Chars.isAny(text[slash], "([{#$\"'") || isOfSymbol(text, slash, -1))) {
            slash--;
        }
        if (slash < atom.gapFrom || text[slash] != '/' || (slash > 0 && text[slash - 1] == '<')) {
            continueName(atom);
            return;
        }
        if (depth == 0 || !closesAFolder(text, atom.gapFrom, slash)) {
            endName();
            // These end a quoted folder or one such as "C#", but may as well end the path.
            if (depth == 0 || !Chars.consistsOf(text, atom.gapFrom, slash, ")]}\"'#%")) {
                depth = 0;
                push(0, 0);
            }
        }
        if (atom.dots() > 0) {
            // A full stop after a folder's last slash ends a sentence.
            if (atom.dots() == 2) {
                nameAtoms = 0;
                depth = Math.max(1, depth - 1);
            }
            return;
        }
        int parent = (depth - 1) % FOLDERS;
        name = atom.mark(marker, marker.folded(Marker.PATH, text, segmentFrom[parent], segmentTo[parent]));
        nameAtoms = 1;
        push(atom.from, atom.to);
    }

    private void continueName(Atoms atom) {
        boolean goesOn = nameAtoms > 0 && nameAtoms < NAME_ATOMS && atom.mayContinueName();
        int atoms = nameAtoms;
        endName();
        if (goesOn) {
            name = atom.mark(marker, name);
            nameAtoms = atoms + 1;
        }
        depth = 0;
        push(atom.from, atom.to);
    }

    private void endName() {
        if (nameAtoms > 0) {
            marks.add(name);
            nameAtoms = 0;
        }
    }

    private void push(int from, int to) {
        segmentFrom[depth % FOLDERS] = from;
        segmentTo[depth++ % FOLDERS] = to;
    }

    private static boolean closesAFolder(byte[] text, int from, int to) {
        for (int i = from; i < to; i++) {
            if (!Chars.isAny(text[i], ")]}!/") && !isOfSymbol(text, i, 1)) {
                return false;
            }
        }
        return true;
    }

    /** An emoji at the edge of a name, or the space that parts it from the name; it lies {@code toward} of that. */
    private static boolean isOfSymbol(byte[] text, int at, int toward) {
        return text[at] == PlainText.SYMBOL
                || (text[at] == ' ' && at + toward >= 0 && text[at + toward] == PlainText.SYMBOL);
    }
}
