package dev.plangate.rego.value;

/** A Rego object. Where the keys are known in advance, {@link ObjectShape} builds one faster. */
public final class ObjectValue extends KeyedValue {
    public static final ObjectValue EMPTY = new ObjectValue();

    /** In the same slots as their keys. */
    Value[] values = NOTHING;

    ObjectValue() {}

    public static Builder builder() {
        return new Builder(EMPTY);
    }

    public Builder toBuilder() {
        seal();
        return new Builder(this);
    }

    /** Collects entries; a later one replaces an earlier one with the same key. */
    public static final class Builder {
        private ObjectValue object;

        private Builder(ObjectValue start) {
            object = start;
        }

        public Builder put(Value key, Value value) {
            object = object.asDraft();
            object.put(key, value);
            return this;
        }

        public Builder put(String key, Value value) {
            return put(StringValue.of(key), value);
        }

        public Builder put(String key, String text) {
            return put(key, StringValue.of(text));
        }

        public Builder put(String key, long value) {
            return put(key, NumberValue.of(value));
        }

        public ObjectValue build() {
            object.seal();
            return object;
        }
    }

    @Override
    public Kind kind() {
        return Kind.OBJECT;
    }

    @Override
    public Value valueAt(int position) {
        return values[slotAt(position)];
    }

    @Override
    public boolean contains(Value value) {
        for (int slot = 0; slot < size; slot++) {
            if (value.equals(values[slot])) {
                return true;
            }
        }
        return false;
    }

    ObjectValue asDraft() {
        if (draft) {
            return this;
        }
        ObjectValue copy = new ObjectValue();
        copy.copyKeys(this);
        copy.values = withRoom(values, size);
        return copy;
    }

    void put(Value key, Value value) {
        int slot = slotOf(key);
        if (slot < 0) {
            slot = size;
            if (slot == values.length) {
                values = withRoom(values, slot);
            }
            addKey(key);
        } else {
            weight -= values[slot].weight;
            hash = 0;
        }
        adopt(value);
        values[slot] = value;
    }

    @Override
    boolean equalsSameKind(Value other) {
        boolean equal = size == ((ObjectValue) other).size;
        for (int slot = 0; equal && slot < size; slot++) {
            equal = values[slot].equals(other.get(keys[slot]));
        }
        return equal;
    }

    @Override
    int computeHash() {
        int sum = 3;
        for (int slot = 0; slot < size; slot++) {
            sum += (31 * keys[slot].hash) ^ values[slot].hashCode();
        }
        return sum;
    }
}
