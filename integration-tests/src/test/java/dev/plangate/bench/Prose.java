package dev.plangate.bench;

import java.util.Random;
import java.util.stream.Stream;

/** Lines of made-up words, escaped for JSON. */
final class Prose {
    private static final int LINE_LENGTH = 68;
    private static final String[] LINES = lines(new Random(1));

    private Prose() {}

    static String line(Random random) {
        return LINES[random.nextInt(LINES.length)];
    }

    /** One word in about twenty is a path that no other text has, and so is news to a ledger. */
    static String withNewPaths(int bytes, long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(bytes + 4 * LINE_LENGTH);
        while (text.length() < bytes) {
            text.append(line(random)).append(line(random));
            text.append("/srv/data/")
                    .append(Long.toHexString(random.nextLong()))
                    .append(".txt");
        }
        return text.toString();
    }

    private static String[] lines(Random random) {
        return Stream.generate(() -> newLine(random)).limit(4096).toArray(String[]::new);
    }

    private static String newLine(Random random) {
        StringBuilder line = new StringBuilder("\\n");
        while (line.length() < LINE_LENGTH) {
            random.ints(2 + random.nextInt(8), 'a', 'z' + 1).forEach(line::appendCodePoint);
            line.append(' ');
        }
        return line.toString();
    }
}
