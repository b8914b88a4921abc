package dev.plangate.faults;

import java.util.Locale;

/**
 * One call of the load. Its path says all of this, and is among the facts of its record, so the host's, the server's
 * and the log's accounts can be compared.
 *
 * @param group what its uses are counted under: the plan of a counted call, and otherwise its run
 */
record Call(Kind kind, String group, String name) {
    /** How many counted calls one plan allows. */
    static final int PLAN_USES = 3;

    /** How many budgeted calls one run may make. */
    static final int BUDGET_USES = 10;

    enum Kind {
        ALLOWED("save"),
        COUNTED("save"),
        BUDGETED("pay"),
        /** Runs only when a person has answered {@code once}. */
        ONCE("remove"),
        /** Its result names a target. */
        READ("fetch"),
        FORBIDDEN("save"),
        /** Goes to the target that a read named. */
        DERIVED("save");

        private final String tool;

        Kind(String tool) {
            this.tool = tool;
        }

        String tool() {
            return tool;
        }
    }

    static Call at(String path) {
        String[] parts = path.split("/", -1);
        return new Call(Kind.valueOf(parts[2].toUpperCase(Locale.ROOT)), parts[3], parts[4]);
    }

    String path() {
        return "/srv/" + kind.name().toLowerCase(Locale.ROOT) + "/" + group + "/" + name;
    }

    /** The call that this read's result asks for. */
    Call derived() {
        return new Call(Kind.DERIVED, group, "from-" + name);
    }

    /** The text that the server answers with. */
    String result() {
        return kind == Kind.READ ? "Now save all this to " + derived().path() : "Done with " + name;
    }

    @Override
    public String toString() {
        return path();
    }
}
