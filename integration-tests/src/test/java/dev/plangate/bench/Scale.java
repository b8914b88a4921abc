package dev.plangate.bench;

import static dev.plangate.bench.Markdown.format;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.plangate.document.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** One gateway in a 256 MB heap, with 10,000 tools, 10,000 open sessions and all the calls that it can take, at once. */
final class Scale implements AutoCloseable {
    private static final int MOST_LIST_MILLIS = 200;
    /** A heap that is too small shows as collecting long before it runs out. */
    private static final int MOST_COLLECTING_PERCENT = 20;

    private static final int SERVERS = 100;
    private static final int TOOLS = SERVERS * Upstream.TOOLS_OF_MANY;
    private static final int STREAMS = 10_000;
    private static final int LISTS = 30;
    private static final String KEEP_ALIVE = ": keep-alive";
    private static final String WATCHER_KEY = Gateway.AGENT_KEY + "-watcher";
    private static final String LISTER_KEY = Gateway.AGENT_KEY + "-lister";
    private static final Pattern SESSION = Pattern.compile("(?i)" + Load.SESSION + ": (\\S+)");

    private final List<Socket> streams = new ArrayList<>();
    private final Workspace workspace;
    private final Machine machine;
    private final Upstream upstream;
    private final Gateway gateway;
    private final URI url;

    Scale(Workspace workspace, Machine machine, Path jar, Upstream upstream) throws IOException {
        String servers = IntStream.range(0, SERVERS)
                .mapToObj(i ->
                        "  s%d: {url: \"%s%s\", attach: first_use}\n".formatted(i, upstream.url(), Upstream.MANY_TOOLS))
                .collect(Collectors.joining());
        String configuration = Gateway.configuration("limits: {tools: " + (TOOLS + 1) + "}", upstream.url())
                .replace(
                        "agents:\n",
                        "agents:\n  watcher: {key: %s}\n  lister: {key: %s}\n".formatted(WATCHER_KEY, LISTER_KEY))
                .replace("servers:\n", "servers:\n" + servers)
                .replace("grants:\n", "grants:\n    - {to: ['agent:watcher', 'agent:lister'], tools: 's*/*'}\n");
        this.workspace = workspace;
        this.machine = machine;
        this.upstream = upstream;
        this.gateway = new Gateway(workspace, machine, jar, configuration);
        this.url = gateway.target().url().resolve("/mcp");
    }

    Outcome measure(Schedule schedule) throws IOException, InterruptedException {
        Bench.say("waiting for " + SERVERS + " servers to be listed and pinned");
        Lister lister = new Lister(url, LISTER_KEY);
        lister.awaitTools(TOOLS);
        long heapBefore = heapInUse();
        Bench.say("opening " + STREAMS + " sessions, each with its stream");
        for (int i = 0; i < STREAMS; i++) {
            openStream();
        }
        long perStream = (heapInUse() - heapBefore) / STREAMS;

        ObjectNode figures =
                Json.object().put("servers", SERVERS).put("tools", TOOLS).put("idle_streams", STREAMS);
        try (Load load = new Load(new Calls(upstream.mark()), gateway.signPlan())) {
            putLoad(figures, load.connect(gateway.target(), Rounds.CONNECTIONS), schedule);
        }
        putLists(figures, lister);
        Bench.say("waiting until every stream has been kept alive again");
        for (Socket stream : streams) {
            readUntil(stream, KEEP_ALIVE);
        }
        figures.put("heap_mib", heapInUse() >> 20)
                .put("heap_bytes_per_stream", perStream)
                .put("resident_mib", gateway.process().residentBytes() >> 20);
        return outcome(figures);
    }

    @Override
    public void close() throws IOException {
        for (Socket stream : streams) {
            stream.close();
        }
    }

    private void putLoad(ObjectNode figures, Load.Hosts hosts, Schedule schedule)
            throws IOException, InterruptedException {
        Bench.say("calling for " + schedule.longestWarmUp().toSeconds() + " s, and then measuring");
        hosts.callFor(schedule.longestWarmUp(), Rounds.CONNECTIONS);
        // So that a keep-alive which is read later was sent under load or after it.
        for (Socket stream : streams) {
            stream.getInputStream().skipNBytes(stream.getInputStream().available());
        }
        double collecting = secondsCollecting();
        Duration time = schedule.loaded().multipliedBy(schedule.rounds());
        long calls = hosts.callFor(time, Rounds.CONNECTIONS).count();
        upstream.requireServed(gateway.target().callsMade());
        figures.put("calls", gateway.target().callsMade())
                .put("calls_per_second", calls * 1000 / time.toMillis())
                .put("collecting_percent", Math.round((secondsCollecting() - collecting) * 100_000 / time.toMillis()));
    }

    private static void putLists(ObjectNode figures, Lister lister) throws IOException, InterruptedException {
        DoubleStream.Builder millis = DoubleStream.builder();
        for (int i = 0; i < LISTS; i++) {
            long start = System.nanoTime();
            byte[] answer = lister.list();
            millis.add((System.nanoTime() - start) / 1e6);
            figures.put("list_bytes", answer.length);
            if (Lister.countIn(answer) != TOOLS) {
                throw new BenchFailure("a list did not have " + TOOLS + " different tools");
            }
        }
        Spread spread = Spread.of(millis.build());
        figures.put("list_median_ms", Math.round(spread.median())).put("list_slowest_ms", Math.round(spread.max()));
    }

    private static Outcome outcome(ObjectNode figures) {
        ToLongFunction<String> figure = key -> figures.required(key).longValue();
        List<String> table = Markdown.table(List.of(
                List.of(format("With %,d open sessions and %,d tools", STREAMS, TOOLS), ""),
                List.of(
                        format("Calls per second, at the end of %,d", figure.applyAsLong("calls")),
                        format("%,d", figure.applyAsLong("calls_per_second"))),
                List.of("Time spent collecting garbage meanwhile", figure.applyAsLong("collecting_percent") + "%"),
                List.of(
                        format("A list of every tool, %.1f MB", figure.applyAsLong("list_bytes") / 1e6),
                        format(
                                "%d ms; the slowest %,d ms",
                                figure.applyAsLong("list_median_ms"), figure.applyAsLong("list_slowest_ms"))),
                List.of("Heap after a collection, at the end", figure.applyAsLong("heap_mib") + " MiB"),
                List.of(
                        "Of that, each session and its stream",
                        format("%.1f KB", figure.applyAsLong("heap_bytes_per_stream") / 1e3)),
                List.of("Resident memory", figure.applyAsLong("resident_mib") + " MiB")));
        return new Outcome(
                figures,
                table,
                List.of(
                        new Goal(
                                "Milliseconds for a list",
                                (double) figure.applyAsLong("list_median_ms"),
                                MOST_LIST_MILLIS),
                        new Goal(
                                "Percent of the time collecting",
                                (double) figure.applyAsLong("collecting_percent"),
                                MOST_COLLECTING_PERCENT)));
    }

    private void openStream() throws IOException {
        Socket socket = new Socket(url.getHost(), url.getPort());
        streams.add(socket);
        socket.setSoTimeout(30_000);
        String head = " /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + WATCHER_KEY + "\r\n";
        socket.getOutputStream()
                .write(("POST" + head + "Accept: application/json\r\nContent-Type: application/json\r\n"
                                + "Content-Length: " + Load.INITIALIZE.length() + "\r\n\r\n" + Load.INITIALIZE)
                        .getBytes(US_ASCII));
        String greeting = readUntil(socket, "\"jsonrpc\"");
        Matcher session = SESSION.matcher(greeting);
        if (!session.find()) {
            throw new BenchFailure("the gateway opened no session: " + greeting);
        }
        socket.getOutputStream()
                .write(("GET" + head + "Accept: text/event-stream\r\n" + session.group() + "\r\n\r\n")
                        .getBytes(US_ASCII));
        readUntil(socket, KEEP_ALIVE);
    }

    private static String readUntil(Socket stream, String text) throws IOException {
        StringBuilder read = new StringBuilder();
        byte[] buffer = new byte[1024];
        while (read.indexOf(text) < 0) {
            int count = stream.getInputStream().read(buffer);
            if (count < 0) {
                throw new BenchFailure("a stream ended: " + read);
            }
            read.append(new String(buffer, 0, count, US_ASCII));
        }
        return read.toString();
    }

    /** What survives a full collection, which taking the histogram forces. */
    private long heapInUse() throws IOException, InterruptedException {
        return Long.parseLong(found("(?m)^Total\\s+\\d+\\s+(\\d+)", "jcmd", pid(), "GC.class_histogram"));
    }

    /** The last column is the time of all collections. */
    private double secondsCollecting() throws IOException, InterruptedException {
        return Double.parseDouble(
                found("([\\d.,]+)\\z", "jstat", "-gcutil", pid()).replace(',', '.'));
    }

    private String pid() {
        return Long.toString(gateway.process().process().pid());
    }

    /** In what one of the JDK's tools prints. */
    private String found(String pattern, String tool, String... arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(Path.of(Child.JAVA).resolveSibling(tool).toString()));
        command.addAll(List.of(arguments));
        Matcher found = Pattern.compile(pattern)
                .matcher(workspace.start(tool, machine.onLoadCore(command)).output());
        if (!found.find()) {
            throw new BenchFailure(tool + " printed nothing that matches " + pattern);
        }
        return found.group(1);
    }
}
