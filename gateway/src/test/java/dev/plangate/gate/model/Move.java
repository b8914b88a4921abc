package dev.plangate.gate.model;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Something that happens next. The dice choose to whom, among what exists by then, so that any order makes sense. */
record Move(Kind kind, long dice) {
    enum Kind {
        ANY_CALL(6),
        PLANNED_CALL(14),
        FOLLOW_TOKEN(1),
        FOLLOW_KEPT_PLANS(1),
        NEAR_MISS(4),
        REPEATED_CALL(8),
        ANSWER(14),
        SIGN(2),
        PROPOSE(4),
        ANSWER_PLAN(2),
        DENY_PLAN(1),
        OVERRULE(1),
        ABANDON(1),
        ANSWER_HELD(3),
        RACE(1),
        CANCEL(2),
        OUTWAIT(1),
        END_HOLDS(3),
        REVOKE_PLAN(2),
        REVOKE_SESSION_APPROVAL(1),
        FREEZE(1),
        MINUTES_PASS(1),
        IDLE(1),
        BUSY_DAY(1),
        END_SESSION(1),
        END_RUN(1),
        RESTART(1),
        LOOK(2);

        private final int copies;

        Kind(int copies) {
            this.copies = copies;
        }
    }

    /** An episode plays all of these in some order, so that even a short run has every kind of move. */
    static List<Kind> deck() {
        return Stream.of(Kind.values())
                .flatMap(kind -> Collections.nCopies(kind.copies, kind).stream())
                .toList();
    }
}
