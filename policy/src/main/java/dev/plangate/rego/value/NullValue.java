package dev.plangate.rego.value;

/** Rego's {@code null}, which is a value, unlike undefined. */
public final class NullValue extends Value {
    public static final NullValue NULL = new NullValue();

    private NullValue() {
        super(1);
    }

    @Override
    public Kind kind() {
        return Kind.NULL;
    }

    @Override
    int compareSameKind(Value other) {
        return 0;
    }

    @Override
    int computeHash() {
        return 0;
    }
}
