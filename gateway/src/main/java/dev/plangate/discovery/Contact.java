package dev.plangate.discovery;

import dev.plangate.card.Search;
import dev.plangate.card.Sentence;
import dev.plangate.config.Transport;
import dev.plangate.document.Json;
import dev.plangate.io.Futures;
import dev.plangate.io.OwnJvm;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Has a {@link Throwaway} process ask one server what it offers. */
final class Contact {
    private static final int LARGEST_OFFER = 2 << 20;
    private static final int MOST_ITEMS = 500;
    private static final List<String> INHERITED = List.of("PATH", "LANG", "LC_ALL", "LC_CTYPE");

    /** Those that say where the process may write, and whom it trusts. A trust store's password stays behind. */
    private static final List<String> PROPERTIES = List.of("java.io.tmpdir", "javax.net.ssl.trustStore");

    private Contact() {}

    static Throwaway.Job job(Transport bare, boolean sse, List<InetAddress> addresses, Duration timeout) {
        if (bare instanceof Transport.Stdio stdio) {
            List<String> hidden = Objects.requireNonNull(stdio.sandbox()).hidden().stream()
                    .map(Path::toString)
                    .toList();
            return new Throwaway.Job(
                    null,
                    false,
                    List.of(),
                    stdio.args(),
                    stdio.env(),
                    stdio.cwd().toString(),
                    hidden,
                    timeout.toMillis());
        }
        List<String> checked =
                addresses.stream().map(InetAddress::getHostAddress).toList();
        return new Throwaway.Job(
                ((Transport.Http) bare).url(), sse, checked, List.of(), Map.of(), "", List.of(), timeout.toMillis());
    }

    /** Blocks. Gives {@code tools}, {@code prompts}, {@code instructions} and {@code rewritten}, or throws a {@link Setback}. */
    static JsonNode open(Throwaway.Job job, Map<String, String> environment, Deadline deadline) {
        if (deadline.isOver()) {
            throw Setback.late();
        }
        JsonNode offer;
        try {
            byte[] answer = run(job, environment, deadline);
            if (answer.length > LARGEST_OFFER) {
                throw flooding();
            }
            offer = Json.parse(answer);
        } catch (IOException | JacksonException e) {
            throw deadline.isOver() ? Setback.late() : Setback.dead("It could not be opened", Futures.describe(e));
        }
        if (!offer.isObject()) {
            throw deadline.isOver()
                    ? Setback.late()
                    : new Setback(
                            Search.State.DEAD, Sentence.of("The process that opened it ended without an answer."));
        }
        String error = offer.path("error").stringValue("");
        if (job.url() != null && error.matches("it answered with HTTP 40[13]\\b.*")) {
            throw new Setback(
                    Search.State.NEEDS_AUTHORIZATION,
                    Sentence.of("It lists its tools only for a credential, and first contact has none."
                            + " An admin can add it under servers."));
        }
        if (offer.has("error")) {
            throw Setback.dead("It could not be opened", error);
        }
        if (offer.path("tools").size() + offer.path("prompts").size() > MOST_ITEMS) {
            throw flooding();
        }
        return offer;
    }

    private static Setback flooding() {
        return new Setback(
                Search.State.BLOCKED,
                Sentence.of("It lists more than " + MOST_ITEMS + " tools and prompts, or more than "
                        + (LARGEST_OFFER >> 20) + " MiB."));
    }

    private static byte[] run(Throwaway.Job job, Map<String, String> environment, Deadline deadline)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command())
                .directory(Path.of("/").toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        INHERITED.stream()
                .filter(environment::containsKey)
                .forEach(name -> builder.environment().put(name, environment.get(name)));
        builder.environment().put("PLANGATE_LOG", "OFF");
        Process process = builder.start();
        deadline.limit(process);
        try {
            try (OutputStream input = process.getOutputStream()) {
                input.write(Json.MAPPER.writeValueAsBytes(job));
            }
            return process.getInputStream().readNBytes(LARGEST_OFFER + 1);
        } finally {
            process.destroyForcibly();
        }
    }

    private static List<String> command() {
        List<String> options = new ArrayList<>(List.of(
                "-Xmx192m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                "-Dio.netty.transport.noNative=true"));
        PROPERTIES.stream()
                .filter(name -> System.getProperty(name) != null)
                .forEach(name -> options.add("-D" + name + "=" + System.getProperty(name)));
        return OwnJvm.command(Throwaway.class, options);
    }
}
