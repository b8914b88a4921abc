package dev.plangate.rego.builtin;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Compiled patterns by their text, up to a total size; when that is reached, it starts again empty. A policy's own
 * patterns fit many times over, so what matters is that a hit costs one lookup and no bookkeeping.
 */
final class PatternCache<T> {
    static final int CAPACITY = 1 << 20;
    private static final int ENTRY_SIZE = 32;

    private final ConcurrentHashMap<String, T> entries = new ConcurrentHashMap<>();
    private final AtomicLong totalSize = new AtomicLong();
    private final Function<String, T> compile;
    private final ToIntFunction<T> size;

    /** {@code size} is what a pattern holds besides its text, in units of some tens of bytes. */
    PatternCache(Function<String, T> compile, ToIntFunction<T> size) {
        this.compile = compile;
        this.size = size;
    }

    T get(String text) {
        T known = entries.get(text);
        return known != null ? known : add(text);
    }

    private T add(String text) {
        T compiled = compile.apply(text);
        long own = (long) ENTRY_SIZE + text.length() + size.applyAsInt(compiled);
        if (totalSize.addAndGet(own) > CAPACITY) {
            entries.clear();
            totalSize.set(own);
        }
        entries.put(text, compiled);
        return compiled;
    }

    int count() {
        return entries.size();
    }
}
