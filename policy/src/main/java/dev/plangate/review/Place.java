package dev.plangate.review;

import dev.plangate.document.Pointers;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Where a walk over JSON stands. It becomes a pointer only when there is something to report. */
record Place(@Nullable Place parent, String key) {
    static final Place ROOT = new Place(null, "");

    Place child(String name) {
        return new Place(this, name);
    }

    Place child(int index) {
        return child(Integer.toString(index));
    }

    String pointer() {
        Deque<String> keys = new ArrayDeque<>();
        for (Place at = this; at.parent != null; at = at.parent) {
            keys.push("/" + Pointers.escape(at.key));
        }
        return String.join("", keys);
    }
}
