package dev.plangate.contract;

import com.google.re2j.Pattern;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.ValidationLimitExceededException;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.keyword.AnnotationKeyword;
import com.networknt.schema.regex.RegularExpression;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.WireNames;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** The networknt validator, set up so that a schema can load nothing and cannot run without end. */
final class SchemaValidator {
    private static final int MAX_DEPTH = 600;
    private static final int FEW_VALUES = 1000;
    private static final ExecutionConfig SMALL_CALL = limits(200_000, false);
    /** Stops at the first error, so that a long list of bad items cannot fill the heap with errors. */
    private static final ExecutionConfig LARGE_CALL = limits(10_000_000, true);

    private static final String LATEST = "2020-12";
    /** Schemas that name no draft are often written in an older one, which the latest cannot compile. */
    private static final List<String> UNNAMED_DRAFTS = List.of(LATEST, "draft-07", "draft-04");

    private static final Map<String, Supplier<Dialect>> DRAFTS = Map.of(
            "draft-04",
            Dialects::getDraft4,
            "draft-06",
            Dialects::getDraft6,
            "draft-07",
            Dialects::getDraft7,
            "2019-09",
            Dialects::getDraft201909,
            LATEST,
            Dialects::getDraft202012);
    private static final Map<String, Dialect> DIALECTS = new ConcurrentHashMap<>();
    private static final SchemaRegistryConfig CONFIG = SchemaRegistryConfig.builder()
            .formatAssertionsEnabled(false)
            .preloadSchema(false)
            .regularExpressionFactory(SchemaValidator::expression)
            .build();

    private final Schema schema;

    private SchemaValidator(Schema schema) {
        this.schema = schema;
    }

    /** Throws the library's unchecked exceptions for a schema that no draft can compile. */
    static SchemaValidator of(JsonNode prepared) {
        RuntimeException first = null;
        for (String draft : UNNAMED_DRAFTS) {
            try {
                return new SchemaValidator(registry(draft).getSchema(prepared));
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        throw Objects.requireNonNull(first);
    }

    List<Reason> validate(JsonNode arguments, int values) {
        try {
            ExecutionContext context = new ExecutionContext(values <= FEW_VALUES ? SMALL_CALL : LARGE_CALL);
            context.setFailFast(context.getExecutionConfig().isFailFast());
            return SchemaErrors.toReasons(schema.validate(context, arguments, OutputFormat.DEFAULT));
        } catch (ValidationLimitExceededException e) {
            return List.of(
                    ReasonCode.ARGUMENTS_INVALID.because(
                            "Checking the arguments passed the limit of "
                                    + e.getLimit() + " "
                                    + WireNames.of(e.getLimitKind()).replace('_', ' ')
                                    + ". Send less at once; if the call is small, the tool's schema loops and its server needs fixing."));
        } catch (RuntimeException e) {
            // References are resolved only when a value reaches them.
            return List.of(SchemaErrors.unusable(SchemaErrors.causeOf(e)));
        }
    }

    /** One for each schema, so that no tool can define an identifier for another. */
    private static SchemaRegistry registry(String defaultDraft) {
        return SchemaRegistry.builder()
                .defaultDialectId(dialect(defaultDraft).getId())
                .dialectRegistry((id, registry) -> dialect(DRAFTS.keySet().stream()
                        .filter(id::contains)
                        .sorted()
                        .findFirst()
                        .orElse(defaultDraft)))
                .schemaLoader(loader -> loader.fetchRemoteResources(false).allow(iri -> false))
                .schemaRegistryConfig(CONFIG)
                .build();
    }

    private static Dialect dialect(String draft) {
        return DIALECTS.computeIfAbsent(
                draft,
                name -> Dialect.builder(Objects.requireNonNull(DRAFTS.get(name)).get())
                        // The default would log each unknown keyword, which is a server's text, and remember it for
                        // ever.
                        .unknownKeywordFactory((keyword, context) -> new AnnotationKeyword(keyword))
                        .keyword(new AnnotationKeyword("contentEncoding"))
                        .keyword(new AnnotationKeyword("contentMediaType"))
                        .build());
    }

    private static RegularExpression expression(String source) {
        Pattern pattern = SchemaPatterns.compile(source);
        return text -> pattern == null || pattern.matcher(text).find();
    }

    private static ExecutionConfig limits(long steps, boolean failFast) {
        return ExecutionConfig.builder()
                .formatAssertionsEnabled(false)
                .maxEvaluationSteps(steps)
                .maxEvaluationDepth(MAX_DEPTH)
                .failFast(failFast)
                .build();
    }
}
