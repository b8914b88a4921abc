package dev.plangate.rego.builtin;

import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.ErrorCode;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;

/** One call's operands, read with their types checked. Positions count from 1, as in OPA's messages. */
record Operands(Environment environment, Value first, Value second, Value third, Value fourth) {
    Value get(int position) {
        return position == 1 ? first : position == 2 ? second : position == 3 ? third : fourth;
    }

    String string(int position) {
        if (get(position) instanceof StringValue string) {
            return string.text();
        }
        throw wrongType(position, "string");
    }

    NumberValue number(int position) {
        if (get(position) instanceof NumberValue number) {
            return number;
        }
        throw wrongType(position, "number");
    }

    long integer(int position) {
        NumberValue number = number(position);
        if (!number.isLong() || !number.isSpelledAsInteger()) {
            throw invalid(position, "must be integer number but got floating-point number");
        }
        return number.longValue();
    }

    ArrayValue array(int position) {
        if (get(position) instanceof ArrayValue array) {
            return array;
        }
        throw wrongType(position, "array");
    }

    ObjectValue object(int position) {
        if (get(position) instanceof ObjectValue object) {
            return object;
        }
        throw wrongType(position, "object");
    }

    SetValue set(int position) {
        if (get(position) instanceof SetValue set) {
            return set;
        }
        throw wrongType(position, "set");
    }

    CollectionValue arrayOrSet(int position) {
        if (get(position) instanceof CollectionValue collection && !(collection instanceof ObjectValue)) {
            return collection;
        }
        throw wrongType(position, "one of {set, array}");
    }

    /** A part of the operand at this position, which must be of the given type. */
    <T extends Value> T part(int position, Value part, Class<T> type, Value.Kind kind) {
        if (part.kind() != kind) {
            throw invalid(
                    position,
                    "must contain only " + kind.regoName() + "s but has "
                            + part.kind().regoName());
        }
        return type.cast(part);
    }

    String stringPart(int position, Value part) {
        return part(position, part, StringValue.class, Value.Kind.STRING).text();
    }

    void spend(long steps) {
        environment.spend(steps);
    }

    /** Pays for text before it is written. */
    void spendOnText(long characters) {
        environment.spend(characters / StringValue.CHARACTERS_PER_WEIGHT * Builtin.STEPS_PER_NEW_PART + 1);
    }

    /** Pays for values before they are made. */
    void spendOnParts(long parts) {
        environment.spend(Math.min(parts, Integer.MAX_VALUE) * Builtin.STEPS_PER_NEW_PART);
    }

    Fault wrongType(int position, String expected) {
        return invalid(
                position,
                "must be " + expected + " but got " + get(position).kind().regoName());
    }

    static Fault invalid(int position, String cause) {
        return new Fault(ErrorCode.TYPE, "operand " + position + " " + cause);
    }
}
