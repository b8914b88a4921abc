package dev.plangate.review;

import dev.plangate.document.Pointers;
import dev.plangate.review.rule.Rule;
import dev.plangate.review.text.Evidence;
import org.jspecify.annotations.Nullable;

/**
 * One rule, triggered at one place.
 *
 * @param pointer a JSON Pointer into the subject, unmasked and so not for showing; empty for the whole subject
 * @param evidence one bounded line of outside text, with credentials masked and invisible characters spelled out
 * @param line in the file that was read; 0 without one
 * @param waiver the reason, when a waiver covers it
 */
public record Finding(
        Rule rule,
        String pointer,
        String evidence,
        int line,
        @Nullable String waiver) {

    /** The place as people write it, such as {@code inputSchema.properties.path.description}. */
    public String field() {
        String dotted = pointer.isEmpty() ? "name" : pointer.substring(1).replace('/', '.');
        return Evidence.name(Pointers.unescape(dotted));
    }

    public Finding atLine(int number) {
        return new Finding(rule, pointer, evidence, number, waiver);
    }

    public Finding waived(String reason) {
        return new Finding(rule, pointer, evidence, line, reason);
    }
}
