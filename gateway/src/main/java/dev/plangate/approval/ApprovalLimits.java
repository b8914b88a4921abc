package dev.plangate.approval;

import dev.plangate.document.SafeText;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long and how many calls may wait.
 *
 * @param hold how long a call is held before it is answered {@code pending}
 * @param expire how long after the question an answer may be given and used
 */
public record ApprovalLimits(Duration hold, Duration expire, int waitingPerAgent) {
    private static final int LONGEST_NOTE = 1_000;

    /** What is kept of the note that came with a person's answer. */
    static @Nullable String keptOf(@Nullable String note) {
        return note == null || note.isBlank() ? null : SafeText.start(note, LONGEST_NOTE);
    }
}
