package dev.plangate.gate;

import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.Standing;
import dev.plangate.catalog.ToolStatus;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Access;
import dev.plangate.grant.Mode;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * The checks that need no host, server or store. The {@link Gate} and a {@link DryRun} both go through them, so a check
 * that is put here holds for both. Each stops a call by throwing a {@link Refusal}.
 */
final class Checks {
    private Checks() {}

    /** The tool must be granted and pinned. Gives what only {@code observe} lets pass. */
    static List<Reason> requireUsable(String name, CatalogEntry entry, Access access) {
        if (!access.listed()) {
            throw Refusal.unlisted(ReasonCode.NOT_GRANTED.because("The tool " + SafeText.quote(name)
                    + " is not available to this agent. Use one from tools/list, or ask an admin to grant it."));
        }
        if (!isUsable(entry, access)) {
            throw Refusal.deny(entry.status() == ToolStatus.APPROVED ? undeclared(access) : unpinned(entry));
        }
        if (entry.status() != ToolStatus.APPROVED) {
            return List.of(unpinned(entry));
        }
        return access.awaitedKeys().isEmpty() ? List.of() : List.of(undeclared(access));
    }

    static boolean isUsable(CatalogEntry entry, Access access) {
        boolean observing = access.mode() == Mode.OBSERVE;
        return entry.status().isServed(observing)
                && (observing || access.awaitedKeys().isEmpty());
    }

    /** The schema, the facts, the gateway's own targets and the access token's scopes. {@code note} sees the facts even of a refused call. */
    static Call read(Rules rules, Access access, JsonNode arguments, PathContext paths, Consumer<Call> note) {
        Tool tool = access.tool();
        Refusal.denyIfAny(tool.schema().validate(arguments));
        Call call = Call.of(tool, arguments, paths);
        note.accept(call);
        Refusal.denyIfAny(call.facts().unreadable());
        Refusal.denyIfAny(rules.protectedTargets().refusals(call.facts()));
        Refusal.denyIfAny(access.beyondToken(call.consequence()));
        return call;
    }

    private static Reason undeclared(Access access) {
        Tool tool = access.tool();
        return ReasonCode.TOOL_PENDING
                .because("The tool " + SafeText.quote(tool.server() + "/" + tool.name())
                        + " can make changes, and its contract is not declared. An admin must give its "
                        + String.join(", ", access.awaitedKeys()) + " under servers." + tool.server() + ".tools.")
                .under("policy.require_declared");
    }

    /** It repeats none of the server's text but the name, since an agent reads it. */
    static Reason unpinned(CatalogEntry entry) {
        Standing standing = entry.standing();
        String name = SafeText.quote(entry.tool().server() + "/" + entry.tool().name());
        String state = standing.before() == null ? "has not been approved" : "has changed since it was approved";
        String next = switch (standing.status()) {
            case DENIED -> ", and an admin has refused it. Use another.";
            case BLOCKED ->
                ", and review has blocked it. Use another. An admin can see why with `plangate tools diff`.";
            default ->
                (standing.needsTwo() ? ". Two admins must" : ". An admin can")
                        + " review it in the console, or with `plangate tools approve`.";
        };
        return (standing.before() == null ? ReasonCode.TOOL_PENDING : ReasonCode.TOOL_CHANGED)
                .because("The " + WireNames.of(entry.kind()) + " " + name + " " + state + next);
    }
}
