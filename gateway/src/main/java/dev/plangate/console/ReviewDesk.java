package dev.plangate.console;

import dev.plangate.console.page.ReviewOutcome;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Sha256;
import dev.plangate.document.WireNames;
import dev.plangate.io.Workers;
import dev.plangate.review.input.ReviewInput;
import dev.plangate.review.report.Format;
import dev.plangate.review.report.Report;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Reviews what people paste. It is given no store and has no logger, since the text may hold credentials. */
final class ReviewDesk {
    static final int LARGEST_TEXT = 512 * 1024;

    /** Room for the largest text, percent-encoded, and a form's other fields. */
    static final int LARGEST_BODY = 3 * LARGEST_TEXT + 1024;

    /** Not the console's, so that reviews cannot keep people from answering. An idle one has no thread. */
    private final Workers worker = new Workers("review", 1, 16);

    static boolean takesAText(String path) {
        return path.equals("/api/v1/review") || path.equals("/review") || path.startsWith("/review/");
    }

    /** Whatever reviews a text or loads the rules goes through here. */
    <T> CompletableFuture<T> run(Supplier<T> work) {
        return worker.run(work);
    }

    static String bounded(String text) {
        if (text.getBytes(StandardCharsets.UTF_8).length > LARGEST_TEXT) {
            throw new Problem(
                    HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                    "too_large",
                    "The text is larger than " + LARGEST_TEXT / 1024 + " KiB. Use \"plangate review FILE\" for it.");
        }
        return text;
    }

    /** A text with any part that cannot be reviewed gets no report. */
    static ReviewOutcome review(String text) {
        if (text.isBlank()) {
            return new ReviewOutcome.Invalid(List.of("There is nothing to review: the text is empty."));
        }
        try {
            Report report = ReviewInput.review("input", bounded(text));
            return report.errors().isEmpty()
                    ? new ReviewOutcome.Reviewed(report, digest(text))
                    : new ReviewOutcome.Invalid(
                            report.errors().stream().map(report::describe).toList());
        } catch (BadInputException e) {
            return new ReviewOutcome.Invalid(List.of(String.valueOf(e.getMessage())));
        }
    }

    static ReviewOutcome.Reviewed requireValid(String text) {
        ReviewOutcome outcome = review(text);
        if (outcome instanceof ReviewOutcome.Invalid invalid) {
            throw Problem.badRequest(String.join("\n", invalid.shown()));
        }
        return (ReviewOutcome.Reviewed) outcome;
    }

    static Format format(String name) {
        return WireNames.parse(Format.class, name)
                .orElseThrow(() -> Problem.badRequest(
                        "The format must be one of " + String.join(", ", WireNames.all(Format.class)) + "."));
    }

    static Response written(Report report, Format format) {
        byte[] content = format.write(report).getBytes(StandardCharsets.UTF_8);
        String type = format.mediaType() + (format.mediaType().startsWith("text/") ? "; charset=utf-8" : "");
        return new Response(HttpResponseStatus.OK, type, Map.of(), () -> content);
    }

    /** A browser changes a field's line ends, and drops its first empty line. */
    private static String digest(String text) {
        return Sha256.hex(text.replace("\r\n", "\n").strip());
    }
}
