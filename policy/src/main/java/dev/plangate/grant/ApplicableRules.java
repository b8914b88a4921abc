package dev.plangate.grant;

import java.util.List;
import java.util.Optional;

/** The part of the rules that one decision is made under, and that its verdict is checked against. */
public sealed interface ApplicableRules permits Access, ServerAccess {
    Mode mode();

    /** The grant's selectors of people, none for the default; absent unless the grant is one of these rules. */
    Optional<List<String>> approvers(long grantIndex);
}
