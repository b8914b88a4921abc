package dev.plangate.cli;

import dev.plangate.app.ServerOffer;
import dev.plangate.catalog.PinKind;
import dev.plangate.config.Configuration;
import dev.plangate.config.ServerSettings;
import dev.plangate.config.Transport;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Document;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.document.TextFile;
import dev.plangate.document.WireNames;
import dev.plangate.host.HostToml;
import dev.plangate.review.Review;
import dev.plangate.review.Reviewer;
import dev.plangate.review.input.ReviewInput;
import dev.plangate.review.report.FailOn;
import dev.plangate.review.report.Format;
import dev.plangate.review.report.Report;
import dev.plangate.review.report.Waivers;
import dev.plangate.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "review", description = "Screen tools' definitions, a manifest or a host's configuration.")
final class ReviewCommand implements Callable<Integer> {
    private static final String STANDARD_INPUT = "-";

    private final Invocation invocation;

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "A tools/list result, a permission manifest or a host's configuration; - for standard input.")
    private @Nullable Path file;

    @Option(
            names = "--server",
            paramLabel = "NAME",
            description =
                    "Judge with this configured server's contracts and grants. Without FILE, start it and ask it.")
    private @Nullable String server;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), json, markdown or sarif.")
    private @Nullable String format;

    @Option(
            names = "--fail-on",
            paramLabel = "LEVEL",
            description = "Exit 1 from this level on: warn (default), low, medium, high, critical, block or never.")
    private String failOn = "warn";

    @Option(
            names = "--waivers",
            paramLabel = "FILE",
            description = "Accepted findings, each with a reason and a digest.")
    private @Nullable Path waivers;

    @Option(
            names = "--publisher",
            paramLabel = "NAMESPACE",
            description = "The server's name in a registry, to check claims of affiliation.")
    private @Nullable String publisher;

    ReviewCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        Format usual = invocation.wantsJson() ? Format.JSON : Format.TEXT;
        Format chosen = format == null ? usual : choice("--format", Format.class, format);
        if (invocation.wantsJson() && chosen != Format.JSON) {
            throw new BadInputException("--json and --format ask for different formats; give one");
        }
        FailOn threshold = choice("--fail-on", FailOn.class, failOn);
        Waivers accepted = waivers == null ? null : Waivers.read(Document.load(waivers));

        Report found = server == null ? ofFile() : ofServer(server);
        Report report = accepted == null ? found : accepted.applyTo(found);
        invocation.out().print(chosen.write(report));
        invocation.out().flush();
        report.errors().forEach(fault -> invocation.warn(report.describe(fault)));
        if (!report.errors().isEmpty()) {
            return ExitCode.BAD_INPUT;
        }
        return threshold.fails(report) ? ExitCode.REFUSED : ExitCode.FINE;
    }

    private Report ofFile() {
        if (file == null) {
            throw new BadInputException("name a FILE to review, or a configured server with --server NAME");
        }
        if (file.toString().toLowerCase(Locale.ROOT).endsWith(".toml")) {
            HostToml toml = new HostToml(file, ReviewInput.MAX_BYTES);
            return ReviewInput.review(file, toml.root(), toml::line);
        }
        return ReviewInput.review(file, read(file), publisher);
    }

    private Report ofServer(String name) {
        Configuration configuration = invocation.configuration();
        ServerSettings settings = configuration.servers().get(name);
        if (settings == null) {
            throw new BadInputException(
                    invocation.configurationFile(),
                    "there is no server " + SafeText.quote(name)
                            + Spelling.suggestion(name, configuration.servers().keySet()));
        }
        Reviewer granted = Reviewer.of(name).under(configuration.policy().rules());
        Reviewer reviewer = publisher == null ? granted : granted.publishedAs(publisher);
        List<String> others = toolsBeside(name, configuration);
        if (file != null) {
            return ReviewInput.review(file, read(file), reviewer, settings.contracts(), others);
        }
        String offer = ServerOffer.fetch(configuration, settings, invocation.environment());
        List<Review> way = settings.transport() instanceof Transport.Http http
                ? List.of(reviewer.endpoint(
                        http.url().toString(),
                        Reviewer.authenticates(http.headers().keySet())))
                : List.of();
        int line = Document.load(invocation.configurationFile()).line("/servers/" + name);
        return ReviewInput.review(invocation.configurationFile(), offer, reviewer, settings.contracts(), others)
                .with(way)
                .atLine(line);
    }

    /** As the lock and the store know them, so that no other server is started. */
    private List<String> toolsBeside(String name, Configuration configuration) {
        List<String> others = configuration.servers().keySet().stream()
                .filter(other -> !other.equals(name))
                .toList();
        List<String> names = new ArrayList<>();
        others.forEach(
                other -> names.addAll(configuration.pins().lock().of(other).keySet()));
        try {
            Invocation.stateOf(configuration).pins().pins().stream()
                    .filter(pin -> others.contains(pin.server()))
                    .forEach(pin -> names.add(pin.tool()));
        } catch (StoreException e) {
            invocation.warn("other servers' tool names were not read from the store: " + e.getMessage());
        }
        names.removeIf(pin -> PinKind.of(pin) != PinKind.TOOL);
        return names;
    }

    private static String read(Path file) {
        return TextFile.read(
                file.toString().equals(STANDARD_INPUT) ? Path.of("/dev/stdin") : file, ReviewInput.MAX_BYTES);
    }

    private static <E extends Enum<E>> E choice(String option, Class<E> type, String given) {
        return WireNames.parse(type, given.toLowerCase(Locale.ROOT))
                .orElseThrow(() -> new BadInputException(option + ": " + SafeText.quote(given) + " is not one of "
                        + String.join(", ", WireNames.all(type))));
    }
}
