package dev.plangate.rego.value;

import java.util.ArrayList;
import java.util.List;

/**
 * An array, object or set. Size and depth are bounded as it is built, so every walk over a value ends soon and fits the
 * stack, even when its parts are shared many times over.
 */
public abstract sealed class CollectionValue extends Value permits ArrayValue, KeyedValue {
    private static final int MAX_WEIGHT = 1 << 26;
    public static final int MAX_DEPTH = 600;

    static final Value[] NOTHING = {};

    int size;
    int depth = 1;

    /** True while one thread is still filling this; see {@link Drafts}. */
    boolean draft;

    CollectionValue() {
        super(1);
    }

    public final int size() {
        return size;
    }

    public final boolean isEmpty() {
        return size == 0;
    }

    /** The index, key or member at this position, in Rego's order. */
    public abstract Value keyAt(int position);

    /** The item, value or member at this position, in Rego's order. */
    public abstract Value valueAt(int position);

    /** The items, values or members, in Rego's order. */
    public final List<Value> values() {
        List<Value> values = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            values.add(valueAt(i));
        }
        return values;
    }

    /** Whether this is among the items, values or members: Rego's {@code in}. */
    public abstract boolean contains(Value value);

    /** Accounts for a new part, which from now on cannot change. */
    final void adopt(Value part) {
        weight += part.weight;
        if (part instanceof CollectionValue collection) {
            collection.seal();
            depth = Math.max(depth, collection.depth + 1);
        }
        if (weight > MAX_WEIGHT || depth > MAX_DEPTH) {
            throw depth > MAX_DEPTH ? tooDeep() : Fault.limit("a value has more than " + MAX_WEIGHT + " parts");
        }
    }

    final void seal() {
        if (draft) {
            draft = false;
        }
    }

    static Fault tooDeep() {
        return Fault.limit("a value is nested more than " + MAX_DEPTH + " deep");
    }

    static Value[] withRoom(Value[] slots, int used) {
        Value[] larger = new Value[used + (used >> 1) + 4];
        System.arraycopy(slots, 0, larger, 0, used);
        return larger;
    }

    @Override
    final int compareSameKind(Value other) {
        CollectionValue that = (CollectionValue) other;
        for (int i = 0; i < size && i < that.size; i++) {
            int order = this instanceof ObjectValue ? keyAt(i).compareTo(that.keyAt(i)) : 0;
            if (order == 0) {
                order = valueAt(i).compareTo(that.valueAt(i));
            }
            if (order != 0) {
                return order;
            }
        }
        return size - that.size;
    }
}
