package dev.plangate.grant;

import dev.plangate.facts.EgressPattern;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Whether one grant gives all that another does. Whom they are for, and who is asked, are left to the caller. */
final class GrantCover {
    private GrantCover() {}

    static boolean covers(Grant wide, Grant narrow, PlanRequirement policyPlans) {
        return coversEach(wide.tools(), narrow.tools(), GrantCover::covers)
                && coversEach(wide.resources(), narrow.resources(), GrantCover::covers)
                && coversEach(wide.prompts(), narrow.prompts(), GrantCover::covers)
                && coversScopes(wide, narrow)
                && wide.blastRadius().compareTo(narrow.blastRadius()) >= 0
                && GlobCover.coversAll(written(wide.writePaths().stream()), written(narrow.writePaths().stream()))
                && GlobCover.coversAll(readable(wide), readable(narrow))
                && coversArguments(wide, narrow)
                && coversEach(wide.egress(), narrow.egress(), GrantCover::covers)
                && GlobCover.coversAll(Glob.inLowerCase(wide.recipients()), Glob.inLowerCase(narrow.recipients()))
                && coversEach(wide.commands(), narrow.commands(), GrantCover::covers)
                && wide.serverRequests().containsAll(narrow.serverRequests())
                && strictness(wide, policyPlans) <= strictness(narrow, policyPlans)
                && wide.derived().compareTo(narrow.derived()) >= 0
                && (wide.unattended() || !narrow.unattended());
    }

    static boolean covers(ServerPattern wide, ServerPattern narrow) {
        return GlobCover.covers(wide.server(), narrow.server()) && GlobCover.covers(wide.name(), narrow.name());
    }

    private static boolean covers(HostPattern wide, HostPattern narrow) {
        if (wide.equals(narrow) || Placeholder.occursIn(wide.written() + narrow.written())) {
            return wide.equals(narrow);
        }
        EgressPattern outer = EgressPattern.parse(wide.written());
        EgressPattern inner = EgressPattern.parse(narrow.written());
        return outer.ports().containsAll(inner.ports()) && outer.coversHostsOf(inner);
    }

    private static boolean covers(CommandPattern wide, CommandPattern narrow) {
        int words = wide.words().size();
        boolean fits = wide.more()
                ? words <= narrow.words().size()
                : words == narrow.words().size() && !narrow.more();
        for (int i = 0; fits && i < words; i++) {
            fits = GlobCover.covers(wide.words().get(i), narrow.words().get(i));
        }
        return fits;
    }

    private static boolean coversScopes(Grant wide, Grant narrow) {
        List<Glob> outer = wide.scopes();
        return outer == null
                || GlobCover.coversAll(outer, Objects.requireNonNullElse(narrow.scopes(), List.of(Glob.ofText("*"))));
    }

    /** Only a constraint that the narrower grant repeats word for word is known to let its calls through. */
    private static boolean coversArguments(Grant wide, Grant narrow) {
        GrantedArguments outer = wide.arguments();
        GrantedArguments inner = narrow.arguments();
        return outer == null
                || outer.template().properties().stream()
                        .allMatch(constraint -> inner != null
                                && constraint.getValue().equals(inner.template().get(constraint.getKey())));
    }

    private static int strictness(Grant grant, PlanRequirement policyPlans) {
        return switch (grant.plansOr(policyPlans)) {
            case OPTIONAL -> 0;
            case MUTATING -> 1;
            case REQUIRED -> 2;
        };
    }

    private static List<Glob> readable(Grant grant) {
        return written(Stream.concat(grant.readPaths().stream(), grant.writePaths().stream()));
    }

    private static List<Glob> written(Stream<PathPattern> paths) {
        return paths.map(PathPattern::written).toList();
    }

    private static <T> boolean coversEach(List<T> wide, List<T> narrow, BiPredicate<T, T> covers) {
        return narrow.stream().allMatch(inner -> wide.stream().anyMatch(outer -> covers.test(outer, inner)));
    }
}
