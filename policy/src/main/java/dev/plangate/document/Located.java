package dev.plangate.document;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A parsed value with its line. An alias shares its anchor's value, so these form a graph, though without cycles. */
sealed interface Located {
    /** For a member of a mapping, the line of its key. */
    int line();

    Located at(int otherLine);

    /** {@code spelling} is the value as it was typed, such as {@code 1e3}. */
    record Scalar(int line, JsonNode value, String spelling) implements Located {
        @Override
        public Located at(int otherLine) {
            return new Scalar(otherLine, value, spelling);
        }
    }

    record Sequence(int line, List<Located> items) implements Located {
        @Override
        public Located at(int otherLine) {
            return new Sequence(otherLine, items);
        }
    }

    record Mapping(int line, Map<String, Located> members) implements Located {
        @Override
        public Located at(int otherLine) {
            return new Mapping(otherLine, members);
        }
    }
}
