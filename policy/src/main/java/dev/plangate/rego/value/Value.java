package dev.plangate.rego.value;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A Rego value. It is immutable, and threads may share it; {@link Drafts} has the one exception. Equality and order are
 * Rego's, and {@link #toString} gives Rego's own notation.
 */
public abstract sealed class Value implements Comparable<Value>
        permits NullValue, BooleanValue, NumberValue, StringValue, CollectionValue {
    /** The types, in the order in which Rego sorts them. */
    public enum Kind {
        NULL,
        BOOLEAN,
        NUMBER,
        STRING,
        ARRAY,
        OBJECT,
        SET;

        private final String regoName = name().toLowerCase(Locale.ROOT);

        public String regoName() {
            return regoName;
        }
    }

    int weight;

    /** Zero until it is first needed. Threads that race here write the same number. */
    int hash;

    Value(int weight) {
        this.weight = weight;
    }

    public abstract Kind kind();

    /** The work of reading all of this value: one for each part, and one more for each eight characters. */
    public final int weight() {
        return weight;
    }

    /** What {@code this[key]} gives in Rego; null when that is undefined. */
    public final @Nullable Value get(Value key) {
        if (this instanceof ObjectValue object) {
            int slot = object.slotOf(key);
            return slot < 0 ? null : object.values[slot];
        }
        if (this instanceof SetValue set) {
            int slot = set.slotOf(key);
            return slot < 0 ? null : set.keys[slot];
        }
        return this instanceof ArrayValue array ? array.itemAt(key) : null;
    }

    public final @Nullable Value get(String key) {
        return get(StringValue.of(key));
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (this instanceof StringValue string) {
            return other instanceof StringValue that && string.text().equals(that.text());
        }
        return other instanceof Value that && kind() == that.kind() && equalsSameKind(that);
    }

    @Override
    public final int hashCode() {
        int known = hash;
        if (known == 0) {
            known = (this instanceof StringValue string ? string.text().hashCode() : computeHash()) | Integer.MIN_VALUE;
            hash = known;
        }
        return known;
    }

    @Override
    public final int compareTo(Value other) {
        return kind() == other.kind() ? compareSameKind(other) : kind().compareTo(other.kind());
    }

    @Override
    public final String toString() {
        return RegoText.of(this);
    }

    boolean equalsSameKind(Value other) {
        return compareSameKind(other) == 0;
    }

    abstract int compareSameKind(Value other);

    abstract int computeHash();
}
