package dev.plangate.config;

import dev.plangate.document.Field;
import dev.plangate.grant.PolicyRules;
import org.jspecify.annotations.Nullable;

/** The rules, and the OPA server that evaluates them; with none, they are evaluated in process. */
public record PolicySettings(PolicyRules rules, @Nullable OpaSettings opa) {

    static PolicySettings read(Field policy, ConfigurationFile file) {
        Section.POLICY.check(policy);
        return new PolicySettings(
                PolicyRules.read(policy, file.folder()), policy.get("opa").orNull(opa -> OpaSettings.read(opa, file)));
    }
}
