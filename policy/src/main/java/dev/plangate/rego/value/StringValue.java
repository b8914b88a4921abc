package dev.plangate.rego.value;

/** A Rego string. */
public final class StringValue extends Value {
    public static final int CHARACTERS_PER_WEIGHT = 8;

    private final String text;

    private StringValue(String text) {
        super(1 + text.length() / CHARACTERS_PER_WEIGHT);
        this.text = text;
    }

    public static StringValue of(String text) {
        return new StringValue(text);
    }

    public String text() {
        return text;
    }

    @Override
    public Kind kind() {
        return Kind.STRING;
    }

    /** By code point, as OPA's comparison of UTF-8 bytes is; Java's own order differs above U+D7FF. */
    @Override
    int compareSameKind(Value other) {
        String that = ((StringValue) other).text;
        int shared = Math.min(text.length(), that.length());
        for (int i = 0; i < shared; i++) {
            if (text.charAt(i) != that.charAt(i)) {
                return rank(text.charAt(i)) - rank(that.charAt(i));
            }
        }
        return text.length() - that.length();
    }

    private static int rank(char unit) {
        return Character.isSurrogate(unit) ? unit + Character.MIN_SUPPLEMENTARY_CODE_POINT : unit;
    }

    @Override
    int computeHash() {
        return text.hashCode();
    }
}
