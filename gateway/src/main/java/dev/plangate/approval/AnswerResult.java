package dev.plangate.approval;

import dev.plangate.store.Answer;

/** What became of a person's answer. */
sealed interface AnswerResult {
    record Done() implements AnswerResult {}

    record Unknown() implements AnswerResult {}

    record AlreadyAnswered(Answer answer, String person) implements AnswerResult {}

    record Expired() implements AnswerResult {}

    /** This call asks every time. It still waits for {@code once} or {@code deny}. */
    record SessionNotAllowed() implements AnswerResult {}
}
