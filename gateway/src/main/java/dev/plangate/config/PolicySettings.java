package dev.plangate.config;

import dev.plangate.document.Field;
import org.jspecify.annotations.Nullable;

/** The rules, and the OPA server that evaluates them; with none, they are evaluated in process. */
public record PolicySettings(@Nullable OpaSettings opa) {

    static PolicySettings read(Field policy, ConfigurationFile file) {
        Section.POLICY.check(policy);
        return new PolicySettings(policy.get("opa").orNull(opa -> OpaSettings.read(opa, file)));
    }
}
