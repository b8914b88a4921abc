package dev.plangate.rego.value;

import org.jspecify.annotations.Nullable;

/**
 * Grows collections one part at a time, as a plan's statements do. Each method returns the grown collection: a copy, the
 * first time, and after that the same <em>draft</em>, changed in place. A draft belongs to one thread. It is finished by
 * {@link #seal} or by becoming part of another value, and a finished value never changes.
 */
public final class Drafts {
    private Drafts() {}

    public static ArrayValue append(ArrayValue array, Value item) {
        ArrayValue draft = array.asDraft();
        draft.append(item);
        return draft;
    }

    public static SetValue add(SetValue set, Value member) {
        SetValue draft = set.asDraft();
        draft.add(member);
        return draft;
    }

    public static ObjectValue put(ObjectValue object, Value key, Value value) {
        ObjectValue draft = object.asDraft();
        draft.put(key, value);
        return draft;
    }

    /** How many parts the next change to this collection has to copy. */
    public static int copyCost(CollectionValue collection) {
        return collection.draft ? 0 : collection.size;
    }

    public static void seal(@Nullable Value value) {
        if (value instanceof CollectionValue collection) {
            collection.seal();
        }
    }
}
