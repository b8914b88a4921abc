package dev.plangate.cli;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds an option's value to the rule that the same value meets in the configuration. */
final class OptionValues {
    private OptionValues() {}

    static <T> T read(String option, String value, Function<Field, T> reader) {
        try {
            return reader.apply(Field.root(Json.object().put(option, value)).get(option));
        } catch (InvalidFieldException e) {
            throw new BadInputException(e.getMessage());
        }
    }

    /** An option that was not given passes. */
    static void check(String option, @Nullable String value, Function<Field, ?> reader) {
        if (value != null) {
            read(option, value, reader);
        }
    }
}
