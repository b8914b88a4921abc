package dev.plangate.store.sql;

/** A way to commit some writes on their caller's thread, without the {@link Writer}. */
public interface Shortcut {
    Shortcut NONE = (write, isNext) -> false;

    /**
     * True if the write has run and is committed; the caller announces it. If false, it has changed nothing.
     *
     * @param isNext whether every earlier write has ended; writes keep their order, so otherwise it is only counted
     */
    boolean commit(Write<?> write, boolean isNext);
}
