package dev.plangate.document;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Enum constants as files and messages spell them: {@code READ_PATH} is {@code read_path}. */
public final class WireNames {
    private static final ClassValue<List<String>> NAMES = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant -> ((Enum<?>) constant).name().toLowerCase(Locale.ROOT))
                    .toList();
        }
    };

    private WireNames() {}

    @SuppressWarnings("EnumOrdinal") // The index never leaves this process.
    public static String of(Enum<?> constant) {
        return NAMES.get(constant.getDeclaringClass()).get(constant.ordinal());
    }

    public static List<String> all(Class<? extends Enum<?>> type) {
        return NAMES.get(type);
    }

    public static <E extends Enum<E>> Optional<E> parse(Class<E> type, String name) {
        int index = all(type).indexOf(name);
        return index < 0 ? Optional.empty() : Optional.of(type.getEnumConstants()[index]);
    }
}
