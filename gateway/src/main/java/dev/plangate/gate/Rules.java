package dev.plangate.gate;

import dev.plangate.facts.ProtectedTargets;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.rego.PolicyEngine;

/**
 * What calls are judged by, once their tool is resolved. Immutable.
 *
 * @param policyRevision names the Rego and the rules in audit records
 */
public record Rules(
        ProtectedTargets protectedTargets, PlanVerifier verifier, PolicyEngine engine, String policyRevision) {}
