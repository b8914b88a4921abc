package dev.plangate.rego.builtin;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NullValue;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads a builtin's name, then its operands: text, or JSON after {@code =}. It may fail only with a {@link Fault}. */
public final class BuiltinOracle {
    private static final long STEPS = 200_000;

    private BuiltinOracle() {}

    public static void check(Input input) {
        String name = input.field(0);
        if (Builtins.named(name).isEmpty()) {
            return;
        }
        Value[] operands = new Value[Builtin.MAX_ARITY];
        Arrays.setAll(operands, i -> operand(input, i + 1));
        Value result = call(name, operands).orElse(null);
        if (result == null) {
            return;
        }
        var unused = Values.toJson(result);
        if (!StandardCharsets.UTF_8
                        .newEncoder()
                        .canEncode(Values.toJson(operands[0]).toString() + input.text())
                || !Values.fromJson(Values.toJson(operands[0])).equals(operands[0])) {
            return;
        }
        switch (name) {
            case "base64.encode", "base64url.encode", "hex.encode", "urlquery.encode" ->
                expect(call(name.replace("encode", "decode"), result), operands[0]);
            case "json.marshal" -> expect(call("json.unmarshal", result), operands[0]);
            case "glob.quote_meta" ->
                expect(call("glob.match", result, NullValue.NULL, operands[0]), BooleanValue.TRUE);
            case "semver.compare" ->
                expect(call(name, operands[1], operands[0]), NumberValue.of(-((NumberValue) result).longValue()));
            case "net.cidr_contains" -> checkContains(text(operands[0]), text(operands[1]), result);
            case "time.parse_rfc3339_ns" -> checkTime(text(operands[0]), (NumberValue) result);
            default -> {}
        }
    }

    private static void expect(Optional<Value> actual, Value expected) {
        actual.ifPresent(value -> Expect.same(value, expected, "the two ways round"));
    }

    private static void checkContains(String block, String other, Value result) {
        List<IPAddress> both =
                Arrays.asList(new IPAddressString(block).getAddress(), new IPAddressString(other).getAddress());
        // Go has its own rules for IPv4 inside IPv6, whose text starts with zeros.
        if (both.stream()
                .allMatch(one ->
                        one != null && (one.isIPv4() || !one.getSegment(0).includesZero()))) {
            IPAddress inner = both.get(1).isPrefixed() ? both.get(1).toPrefixBlock() : both.get(1);
            Expect.same(result, BooleanValue.of(both.get(0).toPrefixBlock().contains(inner)), "builtin and library");
        }
    }

    private static void checkTime(String text, NumberValue nanos) {
        try {
            Instant instant = OffsetDateTime.parse(text).toInstant();
            Expect.same(
                    Duration.ofNanos(nanos.longValue()), Duration.between(Instant.EPOCH, instant), "builtin and JDK");
        } catch (DateTimeException e) {
            // Go takes more forms than the JDK.
        }
    }

    private static String text(Value value) {
        return ((StringValue) value).text();
    }

    private static Value operand(Input input, int index) {
        String field = input.field(index);
        return field.startsWith("=")
                ? call("json.unmarshal", StringValue.of(field.substring(1))).orElse(NullValue.NULL)
                : StringValue.of(field);
    }

    private static Optional<Value> call(String name, Value... given) {
        Value[] all = new Value[Builtin.MAX_ARITY];
        Builtin builtin = Builtins.named(name).orElseThrow();
        Arrays.setAll(all, i -> i < builtin.arity() ? given[i] : NullValue.NULL);
        Environment environment = new Environment(Clock.systemUTC(), STEPS);
        return Expect.unless(Fault.class, () -> builtin.call(environment, all[0], all[1], all[2], all[3]));
    }
}
