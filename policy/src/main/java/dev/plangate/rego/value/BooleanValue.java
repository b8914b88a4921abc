package dev.plangate.rego.value;

/** Rego's {@code true} or {@code false}; there is one instance of each. */
public final class BooleanValue extends Value {
    public static final BooleanValue TRUE = new BooleanValue(true);
    public static final BooleanValue FALSE = new BooleanValue(false);

    private final boolean isTrue;

    private BooleanValue(boolean isTrue) {
        super(1);
        this.isTrue = isTrue;
    }

    public static BooleanValue of(boolean value) {
        return value ? TRUE : FALSE;
    }

    public boolean isTrue() {
        return isTrue;
    }

    @Override
    public Kind kind() {
        return Kind.BOOLEAN;
    }

    @Override
    int compareSameKind(Value other) {
        return Boolean.compare(isTrue, ((BooleanValue) other).isTrue);
    }

    @Override
    int computeHash() {
        return Boolean.hashCode(isTrue);
    }
}
