package dev.plangate.rego.value;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A Rego array. */
public final class ArrayValue extends CollectionValue {
    public static final ArrayValue EMPTY = new ArrayValue(NOTHING);

    private Value[] items;

    private ArrayValue(Value[] items) {
        this.items = items;
    }

    /** Takes over the Java array: the caller must not change it afterwards. */
    public static ArrayValue of(Value... items) {
        ArrayValue array = new ArrayValue(items);
        array.size = items.length;
        for (Value item : items) {
            array.adopt(item);
        }
        return array;
    }

    public static ArrayValue of(Collection<? extends Value> items) {
        return items.isEmpty() ? EMPTY : of(items.toArray(NOTHING));
    }

    public static <T> ArrayValue of(Collection<T> sources, Function<? super T, ? extends Value> convert) {
        if (sources.isEmpty()) {
            return EMPTY;
        }
        Value[] items = new Value[sources.size()];
        int next = 0;
        for (T source : sources) {
            items[next++] = convert.apply(source);
        }
        return of(items);
    }

    public static ArrayValue ofStrings(Collection<String> texts) {
        return of(texts, StringValue::of);
    }

    @Override
    public Kind kind() {
        return Kind.ARRAY;
    }

    @Override
    public Value keyAt(int position) {
        return NumberValue.of(position);
    }

    @Override
    public Value valueAt(int position) {
        return items[position];
    }

    @Override
    public boolean contains(Value value) {
        for (int i = 0; i < size; i++) {
            if (value.equals(items[i])) {
                return true;
            }
        }
        return false;
    }

    @Nullable
    Value itemAt(Value key) {
        return key instanceof NumberValue index
                        && index.isLong()
                        && index.isSpelledAsInteger()
                        && index.longValue() >= 0
                        && index.longValue() < size
                ? items[(int) index.longValue()]
                : null;
    }

    ArrayValue asDraft() {
        if (draft) {
            return this;
        }
        ArrayValue copy = new ArrayValue(withRoom(items, size));
        copy.size = size;
        copy.weight = weight;
        copy.depth = depth;
        copy.draft = true;
        return copy;
    }

    void append(Value item) {
        adopt(item);
        if (size == items.length) {
            items = withRoom(items, size);
        }
        items[size++] = item;
        hash = 0;
    }

    @Override
    boolean equalsSameKind(Value other) {
        ArrayValue that = (ArrayValue) other;
        return Arrays.equals(items, 0, size, that.items, 0, that.size);
    }

    @Override
    int computeHash() {
        int sum = 1;
        for (int i = 0; i < size; i++) {
            sum = 31 * sum + items[i].hashCode();
        }
        return sum;
    }
}
