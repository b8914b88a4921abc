package dev.plangate.rego.value;

import java.util.Arrays;
import java.util.HashMap;
import org.jspecify.annotations.Nullable;

/**
 * What objects and sets share: distinct keys in a flat array, in the order of insertion. A few keys are searched by
 * their cached hashes, and more through an index. They are sorted only when something asks for Rego's order.
 */
abstract sealed class KeyedValue extends CollectionValue permits ObjectValue, SetValue {
    private static final int MAX_UNINDEXED = 20;

    /** Every key here has its hash cached. */
    Value[] keys = NOTHING;

    private @Nullable HashMap<IndexKey, Integer> index;
    private volatile int @Nullable [] sortedSlots;

    /** Comparable, so that keys chosen to collide cost the index a tree search and not a linear one. */
    private record IndexKey(Value key) implements Comparable<IndexKey> {
        @Override
        public int compareTo(IndexKey other) {
            return key.compareTo(other.key);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof IndexKey that && key.equals(that.key);
        }

        @Override
        public int hashCode() {
            return key.hashCode();
        }
    }

    @Override
    public final Value keyAt(int position) {
        return keys[slotAt(position)];
    }

    /** Negative when the key is absent. */
    final int slotOf(Value key) {
        if (index != null) {
            return index.getOrDefault(new IndexKey(key), -1);
        }
        int wanted = key.hashCode();
        for (int slot = 0; slot < size; slot++) {
            Value candidate = keys[slot];
            if (candidate.hash == wanted && key.equals(candidate)) {
                return slot;
            }
        }
        return -1;
    }

    final int slotAt(int position) {
        if (size == 1) {
            return position;
        }
        int[] slots = sortedSlots;
        if (slots == null) {
            slots = sortSlots();
            sortedSlots = slots;
        }
        return slots[position];
    }

    private int[] sortSlots() {
        Integer[] order = new Integer[size];
        Arrays.setAll(order, slot -> slot);
        Arrays.sort(order, (a, b) -> keys[a].compareTo(keys[b]));
        int[] slots = new int[size];
        Arrays.setAll(slots, position -> order[position]);
        return slots;
    }

    /** Adds a key that {@link #slotOf} has just missed, and so has hashed. */
    final void addKey(Value key) {
        adopt(key);
        if (size == keys.length) {
            keys = withRoom(keys, size);
        }
        keys[size++] = key;
        hash = 0;
        if (sortedSlots != null) {
            sortedSlots = null;
        }
        if (size > MAX_UNINDEXED) {
            indexNewKeys();
        }
    }

    private void indexNewKeys() {
        if (index == null) {
            index = new HashMap<>();
        }
        for (int slot = index.size(); slot < size; slot++) {
            index.put(new IndexKey(keys[slot]), slot);
        }
    }

    /** Starts this draft with the keys of a finished value. */
    final void copyKeys(KeyedValue source) {
        shareKeys(source);
        keys = withRoom(keys, size);
        index = source.index == null ? null : new HashMap<>(source.index);
        draft = true;
    }

    final void shareKeys(KeyedValue source) {
        keys = source.keys;
        index = source.index;
        size = source.size;
        weight = source.weight;
        depth = source.depth;
    }
}
