package dev.plangate.config;

import dev.plangate.document.Field;
import dev.plangate.grant.Budgets;
import dev.plangate.grant.PolicyRules;
import org.jspecify.annotations.Nullable;

/** The rules; the OPA server that evaluates them, if that is not done in process; and any bundle of own rules. */
public record PolicySettings(
        PolicyRules rules,
        Budgets budgets,
        @Nullable OpaSettings opa,
        @Nullable BundleSettings bundle) {
    private static final long MOST_BUDGET_BYTES = 1L << 50;

    static PolicySettings read(Field policy, ConfigurationFile file) {
        Section.POLICY.check(policy);
        if (policy.get("opa").isPresent() && policy.get("bundle").isPresent()) {
            throw policy.get("bundle")
                    .error("cannot be used with policy.opa; load your rules on that server, and set opa.own_rules");
        }
        return new PolicySettings(
                PolicyRules.read(policy, file.here()),
                Budgets.read(policy.get("budgets"), size -> Quantities.size(size, MOST_BUDGET_BYTES)),
                policy.get("opa").orNull(opa -> OpaSettings.read(opa, file)),
                policy.get("bundle").orNull(bundle -> BundleSettings.read(bundle, file)));
    }
}
