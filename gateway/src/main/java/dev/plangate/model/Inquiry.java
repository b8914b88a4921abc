package dev.plangate.model;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.exception.ContentFilteredException;
import dev.langchain4j.model.anthropic.AnthropicTokenUsage;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
import dev.plangate.audit.ModelRecords;
import dev.plangate.config.CataloguedModel;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Plurals;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.io.Futures;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One question to a model, put until its answer can be used or {@code models.attempts} is reached. It blocks.
 *
 * <pre>
 * choose the model > wait out its rate limit > set tokens aside and record > scrub and send > read > charge and record
 * </pre>
 */
final class Inquiry<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Inquiry.class);

    /** Beyond any model's window. A provider's larger claim is taken as this, so that sums cannot overflow. */
    private static final long MOST_TOKENS = 100_000_000;

    private enum Status {
        OK(""),
        OFF_SCHEMA("its answer did not fit the schema"),
        CUT_SHORT("its answer was cut short; max_output_tokens may be too low"),
        DECLINED("it declined to answer"),
        UNREADABLE("its endpoint's reply is not in the provider's form"),
        RATE_LIMITED("its provider's rate limit is reached"),
        UNAVAILABLE(""),
        REJECTED("");

        private final String words;

        Status(String words) {
            this.words = words;
        }
    }

    private record Outcome<T>(Status status, @Nullable T value, String words) {
        Outcome(Status status) {
            this(status, null, status.words);
        }
    }

    private final Models models;
    private final Supplier<Payer> payers;
    private final Prompt first;
    private final Function<AiMessage, T> reader;
    private Prompt prompt;

    /** {@code reader} throws {@link OffSchema} or {@link InvalidFieldException} for an answer that it cannot use. */
    Inquiry(Models models, Supplier<Payer> payers, Prompt prompt, Function<AiMessage, T> reader) {
        this.models = models;
        this.payers = payers;
        this.first = prompt;
        this.prompt = prompt;
        this.reader = reader;
    }

    /** Throws a {@link ModelException}, or as the store does. */
    T answer() {
        for (int attempt = 1; ; attempt++) {
            Payer before = payers.get();
            models.limits().awaitTurn(choose(before), before.settings().patience());
            // The wait may have been long, and the rules may have changed in it.
            Payer payer = payers.get();
            CataloguedModel model = choose(payer);
            Outcome<T> outcome = ask(payer, model, attempt);
            if (outcome.value != null) {
                return outcome.value;
            }
            if (outcome.status == Status.REJECTED || attempt >= payer.settings().attempts()) {
                throw new ModelException(
                        ModelException.Kind.NO_ANSWER,
                        "the " + WireNames.of(prompt.role()) + " " + SafeText.quote(model.name())
                                + " gave no usable answer in " + Plurals.counted(attempt, "attempt") + ": "
                                + outcome.words);
            }
        }
    }

    private CataloguedModel choose(Payer payer) {
        if (Thread.currentThread().isInterrupted()) {
            throw ModelException.interrupted();
        }
        return payer.settings().allowed(prompt.role(), payer.agent()).stream()
                .findFirst()
                .orElseThrow(() -> models.refused(
                        payer.call(prompt.role(), null, null, models.clock()),
                        new ModelException(ModelException.Kind.NOT_ALLOWED, payer.lacks(prompt.role()))));
    }

    private Outcome<T> ask(Payer payer, CataloguedModel model, int attempt) {
        CataloguedModel.Endpoint endpoint = Objects.requireNonNull(model.endpoint());
        ModelRecords.Call call = payer.call(prompt.role(), model, null, models.clock());
        ModelRecords.Usage most = new ModelRecords.Usage(prompt.estimatedTokens(), model.maxOutputTokens(), true);
        TokenBudgets.Reservation reservation = models.reserve(payer, call, most.total());
        ModelHttp http = models.http(endpoint, payer.settings());
        ChatResponse response;
        try {
            response = Providers.client(model, endpoint, http).chat(prompt.request(endpoint.structuredOutput()));
        } catch (RuntimeException e) {
            Outcome<T> failure = failure(payer, model, http, e, attempt);
            ModelHttp.Reply reply = http.reply();
            // A request that was never answered may have been worked on all the same.
            boolean free = reply == null ? !http.wasSent() : reply.status() / 100 != 2;
            String status = Thread.currentThread().isInterrupted() ? "stopped" : WireNames.of(failure.status);
            models.settle(reservation, call, status, free ? ModelRecords.Usage.NONE : most);
            return failure;
        }
        Status status = Status.OK;
        try {
            Outcome<T> outcome = read(response);
            status = outcome.status;
            return outcome;
        } finally {
            models.settle(reservation, call, WireNames.of(status), usage(response.tokenUsage(), most));
        }
    }

    private Outcome<T> read(ChatResponse response) {
        FinishReason reason = response.finishReason();
        if (reason == FinishReason.LENGTH) {
            return again(Status.CUT_SHORT, "It was cut short. Be briefer.");
        }
        if (reason == FinishReason.CONTENT_FILTER || reason == FinishReason.OTHER) {
            return new Outcome<>(Status.DECLINED);
        }
        try {
            return new Outcome<>(Status.OK, reader.apply(response.aiMessage()), "");
        } catch (OffSchema | InvalidFieldException e) {
            return again(Status.OFF_SCHEMA, String.valueOf(e.getMessage()));
        }
    }

    /** The failed answer is not sent back: a provider may refuse a history with a broken call in it. */
    private Outcome<T> again(Status status, String correction) {
        prompt = first.adding("Your last answer could not be used. " + correction + " Answer again.");
        return new Outcome<>(status);
    }

    private Outcome<T> failure(
            Payer payer, CataloguedModel model, ModelHttp http, RuntimeException failure, int attempt) {
        ModelHttp.Reply reply = http.reply();
        if (reply != null && reply.status() / 100 == 2) {
            boolean declined =
                    failure instanceof ContentFilteredException || reply.body().contains("\"blockReason\"");
            return new Outcome<>(declined ? Status.DECLINED : Status.UNREADABLE);
        }
        if (!(failure instanceof ModelException)) {
            LOG.warn("The request to the model {} could not be made", model.name(), failure);
            return new Outcome<>(Status.REJECTED, null, "the request could not be made; the gateway's log says why");
        }
        if (Thread.currentThread().isInterrupted()) {
            return new Outcome<>(Status.UNAVAILABLE, null, Futures.describe(failure));
        }
        if (reply != null && reply.status() < 500 && reply.status() != 408 && reply.status() != 429) {
            // Only the operator reads the provider's words, which may quote the prompt.
            String said = new Scrubber(payer.settings().secrets()).clean(reply.body());
            LOG.warn(
                    "The model {} answered with HTTP status {}: {}",
                    model.name(),
                    reply.status(),
                    SafeText.excerpt(said));
            return new Outcome<>(Status.REJECTED, null, Futures.describe(failure) + "; check its url, key and model");
        }
        models.limits().holdBack(model, reply, attempt);
        return reply != null && reply.status() == 429
                ? new Outcome<>(Status.RATE_LIMITED)
                : new Outcome<>(Status.UNAVAILABLE, null, Futures.describe(failure));
    }

    /** A total above the two parts is reasoning, which is paid for as output. A missing figure keeps its estimate. */
    private static ModelRecords.Usage usage(@Nullable TokenUsage reported, ModelRecords.Usage most) {
        if (reported == null) {
            return most;
        }
        long input = count(reported.inputTokenCount());
        long output = Math.max(
                count(reported.outputTokenCount()), input == 0 ? 0 : count(reported.totalTokenCount()) - input);
        if (reported instanceof AnthropicTokenUsage anthropic) {
            input += count(anthropic.cacheCreationInputTokens()) + count(anthropic.cacheReadInputTokens());
        }
        return new ModelRecords.Usage(
                input == 0 ? most.input() : input, output == 0 ? most.output() : output, input == 0 || output == 0);
    }

    private static long count(@Nullable Integer tokens) {
        return tokens == null ? 0 : Math.max(0, Math.min(tokens, MOST_TOKENS));
    }
}
