package dev.plangate.faults;

import dev.plangate.it.Program;
import dev.plangate.it.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a process holds at one moment, on Linux. */
record Footprint(Map<Measure, Long> amounts, Map<String, Long> bytesByClass) {
    private static final Pattern CLASS_ROW = Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\S+)");

    enum Measure {
        HEAP_KIB(2 << 10),
        RESIDENT_KIB(16 << 10),
        DESCRIPTORS(4),
        THREADS(4),
        CHILDREN(0);

        /** The growth that still counts as flat. */
        private final long allowance;

        Measure(long allowance) {
            this.allowance = allowance;
        }
    }

    /** Collects the process's garbage. */
    static Footprint of(ProcessHandle process, Stage stage) throws IOException {
        String jcmd = Program.JDK_TOOLS.resolve("jcmd").toString();
        Matcher rows = CLASS_ROW.matcher(
                stage.program(jcmd, "-J-XX:TieredStopAtLevel=1", Long.toString(process.pid()), "GC.class_histogram")
                        .awaitExit()
                        .succeeded());
        Map<String, Long> bytesByClass = new HashMap<>();
        while (rows.find()) {
            bytesByClass.merge(rows.group(2), Long.parseLong(rows.group(1)), Long::sum);
        }
        Path proc = Path.of("/proc", Long.toString(process.pid()));
        String status = Files.readString(proc.resolve("status"));
        Map<Measure, Long> amounts = new EnumMap<>(Measure.class);
        amounts.put(
                Measure.HEAP_KIB,
                bytesByClass.values().stream().reduce(Long::sum).orElseThrow() >> 10);
        amounts.put(Measure.RESIDENT_KIB, field(status, "VmRSS"));
        amounts.put(Measure.THREADS, field(status, "Threads"));
        amounts.put(Measure.CHILDREN, process.descendants().count());
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            amounts.put(Measure.DESCRIPTORS, descriptors.count());
        }
        return new Footprint(amounts, bytesByClass);
    }

    /** The first third warms up. The medians of the other two are compared. */
    static List<String> growth(List<Footprint> series) {
        int third = series.size() / 3;
        List<String> grown = new ArrayList<>();
        for (Measure measure : Measure.values()) {
            long before = median(series.subList(third, 2 * third), measure);
            long after = median(series.subList(2 * third, series.size()), measure);
            if (after > before + measure.allowance) {
                grown.add(measure + " grew from " + before + " to " + after);
            }
        }
        return grown;
    }

    List<String> classesGrownMostSince(Footprint earlier) {
        Map<String, Long> grown = new HashMap<>(bytesByClass);
        earlier.bytesByClass.forEach((name, bytes) -> grown.merge(name, -bytes, Long::sum));
        return grown.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(20)
                .map(entry -> entry.getKey() + " +" + entry.getValue())
                .toList();
    }

    private static long median(List<Footprint> series, Measure measure) {
        return series.stream()
                .mapToLong(one -> one.amounts.get(measure))
                .sorted()
                .skip((series.size() - 1) / 2)
                .findFirst()
                .orElseThrow();
    }

    private static long field(String status, String name) {
        return Long.parseLong(status.replaceFirst("(?s).*\\n" + name + ":\\s*(\\d+).*", "$1"));
    }
}
