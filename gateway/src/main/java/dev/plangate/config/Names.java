package dev.plangate.config;

import dev.plangate.document.Field;
import dev.plangate.document.SafeText;

/** The names of agents, people, groups and issuers. They appear in records, pages and logs as they are. */
public final class Names {
    private static final int LONGEST = 200;

    private Names() {}

    public static String read(Field field) {
        return check(field.text(), field);
    }

    static String check(String name, Field place) {
        if (name.isEmpty()
                || name.length() > LONGEST
                || !name.equals(name.strip())
                || !name.equals(SafeText.visible(name))) {
            throw place.error("a name has 1 to " + LONGEST + " visible characters, with no space at either end");
        }
        return name;
    }

    static String readAgentSelector(Field field) {
        String selector = field.text();
        boolean isNamed = (selector.startsWith("agent:") || selector.startsWith("group:")) && !selector.endsWith(":");
        if (!isNamed && !selector.equals("*")) {
            throw field.error("expected agent:NAME, group:NAME or \"*\"");
        }
        return selector;
    }
}
