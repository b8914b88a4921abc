package dev.plangate.rego.value;

import java.util.Arrays;
import java.util.Collection;

/** A Rego set. */
public final class SetValue extends KeyedValue {
    public static final SetValue EMPTY = new SetValue();

    private SetValue() {}

    public static SetValue of(Value... members) {
        return of(Arrays.asList(members));
    }

    public static SetValue of(Collection<? extends Value> members) {
        SetValue set = new SetValue();
        for (Value member : members) {
            set.add(member);
        }
        return set;
    }

    static SetValue ofStrings(Collection<String> texts) {
        SetValue set = new SetValue();
        for (String text : texts) {
            set.add(StringValue.of(text));
        }
        return set;
    }

    @Override
    public Kind kind() {
        return Kind.SET;
    }

    @Override
    public Value valueAt(int position) {
        return keyAt(position);
    }

    @Override
    public boolean contains(Value value) {
        return slotOf(value) >= 0;
    }

    SetValue asDraft() {
        if (draft) {
            return this;
        }
        SetValue copy = new SetValue();
        copy.copyKeys(this);
        return copy;
    }

    void add(Value member) {
        if (slotOf(member) < 0) {
            addKey(member);
        }
    }

    @Override
    boolean equalsSameKind(Value other) {
        SetValue that = (SetValue) other;
        boolean equal = size == that.size;
        for (int slot = 0; equal && slot < size; slot++) {
            equal = that.contains(keys[slot]);
        }
        return equal;
    }

    @Override
    int computeHash() {
        int sum = 2;
        for (int slot = 0; slot < size; slot++) {
            sum += keys[slot].hash;
        }
        return sum;
    }
}
