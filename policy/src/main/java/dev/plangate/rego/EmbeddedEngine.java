package dev.plangate.rego;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.rego.ir.CompiledPolicy;
import dev.plangate.rego.ir.EvaluationException;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.Value;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Evaluates the stock policy on the calling thread, so its futures are always complete. */
public final class EmbeddedEngine implements PolicyEngine {
    private final CompiledPolicy policy;

    /** Loads the policy, which takes a while. An engine holds no rules, so one serves every configuration. */
    public EmbeddedEngine() {
        this(CompiledPolicy.load(Json.parse(StockPolicy.plan())));
    }

    EmbeddedEngine(CompiledPolicy policy) {
        this.policy = policy;
    }

    @Override
    public CompletableFuture<Verdict> evaluate(PolicyInput input) {
        try {
            return CompletableFuture.completedFuture(VerdictReader.read(decision(input), input.access()));
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Null when it is undefined. */
    @Nullable
    Value decision(PolicyInput input) {
        try {
            return policy.evaluate(StockPolicy.ENTRYPOINT, input.value(), ObjectValue.EMPTY)
                    .orElse(null);
        } catch (EvaluationException e) {
            throw new PolicyException("the policy failed: " + SafeText.excerpt(String.valueOf(e.getMessage())), e);
        }
    }
}
