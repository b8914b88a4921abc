package dev.plangate.document;

/** Nouns that agree with a number. Only for those whose plural adds an s. */
public final class Plurals {
    private Plurals() {}

    /** Such as "1 tool" and "2 tools". */
    public static String counted(long number, String noun) {
        return number + " " + noun(number, noun);
    }

    public static String noun(long number, String noun) {
        return number == 1 ? noun : noun + "s";
    }
}
