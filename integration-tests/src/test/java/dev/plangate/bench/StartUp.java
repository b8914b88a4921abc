package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.plangate.document.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Times starts on all cores, by {@code java -jar} and through the launcher of a warmed installation. */
record StartUp(Workspace workspace, Machine machine, Path jar, Upstream upstream) {
    private static final double MOST_READY_SECONDS = 2;
    private static final double MOST_HELP_SECONDS = 0.5;

    Outcome measure(int rounds) throws IOException, InterruptedException {
        workspace.write("plangate.yaml", Gateway.configuration("store: {dir: ./state}", upstream.url()));
        Map<String, List<String>> ways = new LinkedHashMap<>();
        ways.put("`java -jar`", List.of(Child.JAVA, "-jar", jar.toAbsolutePath().toString()));
        ways.put("The launcher, warmed", install());

        ObjectNode figures = Json.object();
        List<Goal> goals = new ArrayList<>();
        List<List<String>> rows = new ArrayList<>(List.of(List.of("Seconds", "`serve` until ready", "`--help`")));
        for (Map.Entry<String, List<String>> way : ways.entrySet()) {
            Bench.say("starting: " + way.getKey());
            DoubleStream.Builder readies = DoubleStream.builder();
            DoubleStream.Builder helps = DoubleStream.builder();
            for (int round = 0; round < rounds; round++) {
                readies.add(secondsUntilReady(way.getValue()));
                long start = System.nanoTime();
                start(way.getValue(), "--help").output();
                helps.add(secondsSince(start));
            }
            Spread ready = Spread.of(readies.build());
            Spread help = Spread.of(helps.build());
            rows.add(List.of(way.getKey(), ready.text(2), help.text(2)));
            goals.add(new Goal(way.getKey() + ", seconds until ready", ready.median(), MOST_READY_SECONDS));
            goals.add(new Goal(way.getKey() + ", seconds for `--help`", help.median(), MOST_HELP_SECONDS));
            figures.withArrayProperty("starts")
                    .addObject()
                    .put("way", way.getKey())
                    .set("ready_s", ready.toJson())
                    .set("help_s", help.toJson());
        }
        return new Outcome(figures, Markdown.table(rows), goals);
    }

    /** Lays out a release's folder with a cache of its own, and gives the command that runs it. */
    private List<String> install() throws IOException, InterruptedException {
        Path folder = workspace.folder().resolve("installed");
        Files.createDirectories(folder.resolve("scripts"));
        Files.copy(jar, folder.resolve("plangate.jar"));
        for (String file : List.of("plangate", "scripts/jar.sh", "scripts/class-archive.sh")) {
            Files.copy(Bench.CHECKOUT.resolve(file), folder.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
        }
        List<String> launcher = List.of(
                "env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "XDG_CACHE_HOME=" + folder.resolve("cache"),
                folder.resolve("plangate").toString());
        Bench.say("making the class archive");
        start(launcher, "warm").output();
        return launcher;
    }

    private double secondsUntilReady(List<String> program) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Child serving = start(program, "serve", "--json");
        URI ops = URI.create(Gateway.listenersOf(serving).required("ops").stringValue());
        while (!isReady(ops)) {
            Thread.sleep(10);
        }
        double seconds = secondsSince(start);
        serving.kill();
        return seconds;
    }

    private Child start(List<String> program, String... arguments) throws IOException {
        List<String> command =
                Stream.concat(program.stream(), Stream.of(arguments)).toList();
        return workspace.start("plangate " + arguments[0], machine.onAnyCore(command));
    }

    /** By hand, since an HTTP client's own start would take CPU from the gateway's. */
    private static boolean isReady(URI ops) throws IOException {
        try (Socket socket = new Socket(ops.getHost(), ops.getPort())) {
            socket.getOutputStream().write("GET /readyz HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
            String ready = "HTTP/1.1 200";
            return new String(socket.getInputStream().readNBytes(ready.length()), US_ASCII).equals(ready);
        }
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
