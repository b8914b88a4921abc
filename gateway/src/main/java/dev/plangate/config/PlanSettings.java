package dev.plangate.config;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.TrustedIssuer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The outside signers of plans, and the longest life of any plan. */
public record PlanSettings(List<TrustedIssuer> issuers, Duration maxLifetime) {
    public PlanSettings {
        issuers = List.copyOf(issuers);
    }

    static PlanSettings read(Field plans, String gatewayName, ConfigurationFile file) {
        Duration maxLifetime = readMaxLifetime(plans);
        List<TrustedIssuer> issuers = new ArrayList<>();
        for (Field entry : plans.get("issuers").items()) {
            Section.ISSUER.check(entry);
            Field issuer = entry.get("issuer");
            String name = Names.read(issuer);
            if (name.equals(gatewayName)) {
                throw issuer.error("this is the gateway's own name; an outside signer needs another");
            }
            if (issuers.stream().anyMatch(other -> other.name().equals(name))) {
                throw issuer.error("this issuer is listed twice; put all its keys in one JWKS file");
            }
            issuers.add(readIssuer(name, entry, file));
        }
        return new PlanSettings(issuers, maxLifetime);
    }

    static Duration readMaxLifetime(Field plans) {
        Section.PLANS.check(plans);
        return plans.get("max_lifetime").or(PlanLimits.DEFAULT.longestLife(), Quantities::positiveDuration);
    }

    private static TrustedIssuer readIssuer(String name, Field entry, ConfigurationFile file) {
        List<String> agents = entry.get("agents").list(Names::readAgentSelector);
        if (agents.isEmpty()) {
            throw entry.get("agents").error("missing; say whom this issuer signs for: agent:NAME, group:NAME or \"*\"");
        }
        Field jwks = entry.get("jwks");
        Path path = file.ownPath(jwks);
        try {
            return TrustedIssuer.fromJwks(name, Json.text(Document.load(path).root()), agents);
        } catch (BadInputException e) {
            throw jwks.error(e.getMessage());
        } catch (IllegalArgumentException e) {
            throw jwks.error(path + ": " + e.getMessage());
        }
    }
}
