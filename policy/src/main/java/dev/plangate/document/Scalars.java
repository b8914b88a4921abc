package dev.plangate.document;

import com.google.re2j.Pattern;
import java.math.BigDecimal;
import java.math.BigInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * What unquoted text means, by YAML 1.2's core schema. Digits with a leading zero stay text, because YAML's versions
 * disagree on their value; so do {@code .inf} and {@code .nan}, which JSON lacks.
 */
public final class Scalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int LONGEST_NUMBER = 1000;
    private static final Pattern INTEGER = Pattern.compile("[-+]?(0|[1-9][0-9]*)");
    private static final Pattern PREFIXED = Pattern.compile("0x[0-9a-fA-F]+|0o[0-7]+");
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\.[0-9]+|(0|[1-9][0-9]*)(\\.[0-9]*)?)([eE][-+]?[0-9]{1,4})?");

    private Scalars() {}

    public static JsonNode resolve(String plain) {
        return switch (plain) {
            case "", "~", "null", "Null", "NULL" -> NODES.nullNode();
            case "true", "True", "TRUE" -> NODES.booleanNode(true);
            case "false", "False", "FALSE" -> NODES.booleanNode(false);
            default -> numberOrText(plain);
        };
    }

    private static JsonNode numberOrText(String plain) {
        if (plain.length() > LONGEST_NUMBER || plain.charAt(0) > '9') {
            return NODES.stringNode(plain);
        }
        if (INTEGER.matches(plain)) {
            return integer(new BigInteger(plain));
        }
        if (PREFIXED.matches(plain)) {
            return integer(new BigInteger(plain.substring(2), plain.charAt(1) == 'x' ? 16 : 8));
        }
        return DECIMAL.matches(plain) ? NODES.numberNode(new BigDecimal(plain)) : NODES.stringNode(plain);
    }

    /** The node that {@link Json#parse} would give, so that equal numbers are equal nodes. */
    static JsonNode integer(BigInteger value) {
        if (value.bitLength() < Integer.SIZE) {
            return NODES.numberNode(value.intValue());
        }
        return value.bitLength() < Long.SIZE ? NODES.numberNode(value.longValue()) : NODES.numberNode(value);
    }
}
