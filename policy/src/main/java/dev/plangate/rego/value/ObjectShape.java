package dev.plangate.rego.value;

import java.util.Arrays;

/** Keys fixed in advance, which every object of this shape shares: the cheapest way to build a policy's input. */
public final class ObjectShape {
    private final SetValue keys;

    private ObjectShape(SetValue keys) {
        this.keys = keys;
    }

    public static ObjectShape of(String... keys) {
        SetValue distinct = SetValue.ofStrings(Arrays.asList(keys));
        if (distinct.size() != keys.length) {
            throw new IllegalArgumentException("a key is repeated in " + Arrays.toString(keys));
        }
        return new ObjectShape(distinct);
    }

    /** One value for each key, in the keys' order. Takes over the Java array. */
    public ObjectValue with(Value... values) {
        if (values.length != keys.size) {
            throw new IllegalArgumentException(values.length + " values were given for the keys " + keys);
        }
        ObjectValue object = new ObjectValue();
        object.shareKeys(keys);
        object.values = values;
        for (Value value : values) {
            object.adopt(value);
        }
        return object;
    }
}
