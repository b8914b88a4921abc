package mutation;

/** What woven classes ask: which mutant is on, and whether its time is up. */
public final class Switch {
    static final int NONE = -1;

    static volatile int mutant = NONE;
    static volatile boolean expired;

    private Switch() {}

    /** Called on entering a method and at each turn of a loop, so an endless mutant is stopped without ending the JVM. */
    public static int mutant() {
        if (expired) {
            throw new AssertionError("Out of time");
        }
        return mutant;
    }
}
