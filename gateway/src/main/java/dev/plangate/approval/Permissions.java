package dev.plangate.approval;

import dev.plangate.config.PersonRole;
import dev.plangate.identity.Person;

/** Who may see and answer what. Being an admin gives no say over calls: that is the grant's to give. */
public final class Permissions {
    private Permissions() {}

    public static boolean mayRevokePlans(Person person) {
        return person.has(PersonRole.ADMIN) || person.has(PersonRole.APPROVER);
    }

    static boolean mayAnswer(Person person, Prompt call) {
        return call.approvers().isEmpty()
                ? person.has(PersonRole.APPROVER) || person.name().equals(call.owner())
                : call.approvers().stream().anyMatch(person::isNamedBy);
    }

    static boolean maySee(Person person, Prompt call) {
        return seesEverything(person) || mayAnswer(person, call);
    }

    static boolean mayRuleOnTools(Person person) {
        return person.has(PersonRole.ADMIN);
    }

    static boolean seesEverything(Person person) {
        return person.has(PersonRole.ADMIN) || person.has(PersonRole.AUDITOR);
    }
}
