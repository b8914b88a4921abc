package dev.plangate.store;

import org.jspecify.annotations.Nullable;

/** A run: an agent, and the label in its {@code Plangate-Run} header if it has one. */
public record RunRef(String agent, @Nullable String label) {
    private static final String OWN = "plangate:";

    /** {@code task} is its id, which begins with {@code task-}. */
    public static RunRef ofTask(String agent, String task) {
        return new RunRef(agent, OWN + task);
    }

    public static RunRef ofStored(String agent, String storedLabel) {
        return new RunRef(agent, storedLabel.isEmpty() ? null : storedLabel);
    }

    /** No host may use such a label, or it would share a task's plan and budget. */
    public static boolean isTasks(String label) {
        return label.startsWith(OWN + "task-");
    }

    /** A run without a label is stored with an empty one, which no header can give. */
    public String storedLabel() {
        return label == null ? "" : label;
    }

    /** The id of the task whose run this is, if it is one's. */
    public @Nullable String task() {
        return label != null && isTasks(label) ? label.substring(OWN.length()) : null;
    }
}
