package dev.plangate.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Text for reports. */
final class Markdown {
    private Markdown() {}

    /** The first row is the header. */
    static List<String> table(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        List<List<String>> ruled = new ArrayList<>(rows);
        ruled.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
        return ruled.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(i ->
                                row.get(i) + " ".repeat(widths[i] - row.get(i).length()))
                        .collect(Collectors.joining(" | ", "| ", " |")))
                .toList();
    }

    @FormatMethod
    static String format(String layout, Object... values) {
        return String.format(Locale.ROOT, layout, values);
    }
}
