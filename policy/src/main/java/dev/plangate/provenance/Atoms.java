package dev.plangate.provenance;

/** Walks a text's atoms. Marking and looking up both go through it, so they cut text alike. */
final class Atoms {
    private static final int LONG_WORD = 16;
    private static final int LONGEST = 320;
    private static final int LONGEST_GAP_IN_NAME = 4;
    private static final String IN_NAMES = " '()[]{},&#%=!$*" + PlainText.SYMBOL;

    final byte[] text;
    final int end;

    /** The atom, less the emphasis and full stops around it. */
    int from;

    int to;

    /** What lies between the atom before and this one. */
    int gapFrom;

    int gapTo;

    private int next;
    private int kinds;

    Atoms(byte[] text, int from, int end) {
        this.text = text;
        this.next = from;
        this.end = end;
    }

    static Atoms of(String value) {
        PlainText plain = PlainText.of(value);
        return new Atoms(plain.bytes(), 0, plain.length());
    }

    /** Another walk that begins with this atom. */
    Atoms fromHere() {
        return new Atoms(text, gapTo, end);
    }

    boolean advance() {
        byte[] bytes = text;
        int at = next;
        gapFrom = at;
        while (at < end && Chars.kind(bytes[at]) == 0) {
            at++;
        }
        if (at == end) {
            return false;
        }
        gapTo = at;
        from = at;
        int seen = 0;
        for (int kind; at < end && (kind = Chars.kind(bytes[at])) != 0; ) {
            seen |= kind;
            at += kind == Chars.LETTER && at + 8 < end ? 1 + Eights.leadingLetters(Eights.at(bytes, at + 1)) : 1;
        }
        to = at;
        next = at;
        kinds = seen;
        if (seen > (Chars.LETTER | Chars.DIGIT) && (seen & (Chars.LETTER | Chars.DIGIT)) != 0) {
            trim();
        }
        return true;
    }

    /**
     * Passes over the words ahead that have nothing to do with a command or a path, and stand between spaces or line
     * breaks, but for a comma or full stop after them.
     */
    void skipProse() {
        byte[] bytes = text;
        int limit = end - LONG_WORD - 3;
        int skippedTo = next;
        int beforeLastWord = skippedTo;
        if (skippedTo >= limit || !separatesWords(bytes[skippedTo])) {
            return;
        }
        for (int start = skippedTo + 1; start < limit; ) {
            long head = Eights.at(bytes, start);
            int inHead = Eights.leadingLetters(head);
            int length = inHead + (Eights.leadingLetters(Eights.at(bytes, start + 8)) & -(inHead >>> 3));
            int after = start + length;
            if (bytes[after] != ' ') {
                after += length > 0 && (bytes[after] == '.' || bytes[after] == ',') ? 1 : 0;
                if (!separatesWords(bytes[after])) {
                    break;
                }
            }
            if (length == LONG_WORD || Commands.mayBeKnown(Eights.first(Eights.lowerLetters(head), inHead & 7))) {
                break;
            }
            if (length > 0) {
                beforeLastWord = skippedTo;
                skippedTo = after;
            }
            start = after + 1;
        }
        // A word before an option is a program's name, and one before a symbol may be a folder's.
        byte following = bytes[skippedTo + 1];
        next = following == '-' || following == PlainText.SYMBOL ? beforeLastWord : skippedTo;
    }

    /** Whether finding it in two places is more than chance: no common word, and no small number. */
    boolean isDistinctive() {
        int length = to - from;
        if (kinds == Chars.LETTER) {
            return length >= LONG_WORD && length <= LONGEST && characters() >= LONG_WORD;
        }
        return (kinds & (Chars.LETTER | Chars.DIGIT)) != 0
                && length >= ((kinds & Chars.LETTER) == 0 ? 5 : 4)
                && length <= LONGEST;
    }

    boolean isChannel() {
        return gapTo > gapFrom && text[gapTo - 1] == '#' && Chars.kind(text[from]) == Chars.LETTER;
    }

    /** 1 for {@code .}, 2 for {@code ..}, and otherwise 0. */
    int dots() {
        return to - from <= 2 && text[from] == '.' && text[to - 1] == '.' ? to - from : 0;
    }

    /** A word of up to seven bytes, in lower case, as one number; 0 for a longer one. */
    long packed() {
        return to - from < 8 ? Eights.lower(Eights.rest(text, from, to)) : 0;
    }

    boolean gapHas(String choices) {
        return Chars.find(text, gapFrom, gapTo, choices) < gapTo;
    }

    /** Whether what lies before it could stand between two words of a file's name. */
    boolean mayContinueName() {
        return gapTo - gapFrom <= LONGEST_GAP_IN_NAME && Chars.consistsOf(text, gapFrom, gapTo, IN_NAMES);
    }

    long mark(Marker marker, long salt) {
        return marker.folded(salt, text, from, to);
    }

    private static boolean separatesWords(byte b) {
        return b == ' ' || b == '\n';
    }

    private int characters() {
        int count = 0;
        for (int i = from; i < to; i++) {
            count += (text[i] & 0xc0) == 0x80 ? 0 : 1;
        }
        return count;
    }

    private void trim() {
        while (!Chars.isAlphanumeric(text[to - 1])) {
            to--;
        }
        while (text[from] == '_' || text[from] == '~') {
            from++;
        }
        if (text[from] == '.' && text[from + 1] == '.') {
            while (text[from] == '.') {
                from++;
            }
        }
        kinds = 0;
        for (int i = from; i < to; i++) {
            kinds |= Chars.kind(text[i]);
        }
    }
}
