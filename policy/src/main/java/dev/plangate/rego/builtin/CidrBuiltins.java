package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;

import dev.plangate.document.SafeText;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code net.cidr} family. Nothing here resolves a name. */
final class CidrBuiltins {
    private static final int STEPS_PER_PAIR = 40;

    private CidrBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "net.cidr_contains" ->
                linear(2, in -> BooleanValue.of(block(in.string(1)).holds(addressOrBlock(in.string(2)))));
            case "net.cidr_intersects" -> linear(2, CidrBuiltins::intersects);
            case "net.cidr_contains_matches" -> linear(2, CidrBuiltins::matches);
            case "net.cidr_is_valid" ->
                linear(
                        1,
                        in -> BooleanValue.of(
                                in.first() instanceof StringValue text && Network.parseBlock(text.text()) != null));
            default -> null;
        };
    }

    private static Network block(String text) {
        Network block = Network.parseBlock(text);
        if (block == null) {
            throw Fault.builtin("invalid CIDR address: " + SafeText.quote(text));
        }
        return block;
    }

    private static Network addressOrBlock(String text) {
        Network network = text.indexOf('/') < 0 ? Network.parseAddress(text) : Network.parseBlock(text);
        if (network == null) {
            throw Fault.builtin("not a valid textual representation of an IP address or CIDR: " + SafeText.quote(text));
        }
        return network;
    }

    private static Value intersects(Operands in) {
        Network a = block(in.string(1));
        Network b = block(in.string(2));
        return BooleanValue.of(a.holdsStartOf(b) || b.holdsStartOf(a));
    }

    private static Value matches(Operands in) {
        CollectionValue blocks = entries(in.first());
        CollectionValue others = entries(in.second());
        in.spend((long) blocks.size() * others.size() * STEPS_PER_PAIR);
        List<Value> pairs = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            String block = textOf(in, 1, blocks.valueAt(i));
            for (int j = 0; j < others.size(); j++) {
                if (block(block).holds(addressOrBlock(textOf(in, 2, others.valueAt(j))))) {
                    pairs.add(ArrayValue.of(blocks.keyAt(i), others.keyAt(j)));
                }
            }
        }
        return SetValue.of(pairs);
    }

    /** A string is its own key, and other scalars have no entries. */
    private static CollectionValue entries(Value operand) {
        if (operand instanceof CollectionValue collection) {
            return collection;
        }
        return operand instanceof StringValue ? SetValue.of(operand) : SetValue.EMPTY;
    }

    private static String textOf(Operands in, int position, Value entry) {
        if (entry instanceof ArrayValue tuple && !tuple.isEmpty()) {
            return in.stringPart(position, tuple.valueAt(0));
        }
        if (entry instanceof StringValue string) {
            return string.text();
        }
        throw Fault.builtin("operand " + position + ": element must be string or non-empty array");
    }
}
