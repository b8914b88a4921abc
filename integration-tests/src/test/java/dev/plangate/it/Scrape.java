package dev.plangate.it;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code /metrics} said at one moment. */
public record Scrape(String text) {
    public static Scrape of(Gateway gateway) {
        return new Scrape(
                Request.get(gateway.url("ops", "/metrics")).send().expect(200).body());
    }

    /** The sum of the series that have all these labels, each as {@code name=value}. It fails if there is none. */
    public double value(String name, String... labels) {
        List<String> wanted = List.of(labels).stream()
                .map(label -> label.replaceFirst("=", "=\"") + "\"")
                .toList();
        return samples().stream()
                .filter(line -> nameOf(line).equals(name) && wanted.stream().allMatch(line::contains))
                .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("no series " + name + wanted));
    }

    /** The metrics' names, without the suffixes of a histogram's series. */
    public Set<String> families() {
        return text.lines()
                .filter(line -> line.startsWith("# TYPE "))
                .map(line -> line.split(" ", -1)[2])
                .collect(Collectors.toSet());
    }

    public List<String> series(String name) {
        return samples().stream().filter(line -> nameOf(line).equals(name)).toList();
    }

    private List<String> samples() {
        return text.lines().filter(line -> !line.startsWith("#")).toList();
    }

    private static String nameOf(String line) {
        return line.split("[{ ]", 2)[0];
    }
}
