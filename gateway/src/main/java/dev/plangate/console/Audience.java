package dev.plangate.console;

import dev.plangate.config.PersonRole;
import dev.plangate.document.WireNames;
import dev.plangate.identity.Person;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Who may use a route or see a link.
 *
 * @param roles any one of them is enough; empty lets every person in
 */
record Audience(List<PersonRole> roles) {
    /** For routes that decide item by item, as the queue does. */
    static final Audience EVERY_PERSON = new Audience(List.of());

    static final Audience ADMINS = new Audience(List.of(PersonRole.ADMIN));
    static final Audience OVERSEERS = new Audience(List.of(PersonRole.ADMIN, PersonRole.AUDITOR));

    boolean includes(Person person) {
        return roles.isEmpty() || roles.stream().anyMatch(person::has);
    }

    void require(Person person) {
        if (!includes(person)) {
            throw Problem.forbidden("This is for people with the role "
                    + roles.stream().map(WireNames::of).collect(Collectors.joining(" or "))
                    + ". An admin can give you one under \"people\" or \"oidc\" in the configuration.");
        }
    }
}
