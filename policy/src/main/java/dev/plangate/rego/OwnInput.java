package dev.plangate.rego;

import dev.plangate.document.WireNames;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.NullValue;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectShape;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The {@code input} of an admin's own rules. It is a public format, so it takes members from the stock input by name
 * and leaves that free to change. The manual's table is tested against it.
 */
public final class OwnInput {
    /** Raised when a member changes its meaning or goes away. */
    private static final int VERSION = 1;

    private static final Members AGENT = Members.of("name", "groups", "owner");
    private static final Members TOOL =
            Members.of("server", "name", "consequence", "blast_radius", "requires_human_gate", "scopes");
    private static final Members ITEM = Members.of("kind", "server", "name", "shown");
    private static final Members PLAN = Members.of("id", "step", "fixes_every_argument");
    private static final Members FACTS = Members.of("paths", "urls", "recipients", "commands", "resources", "amounts");
    /** In the order of {@link #FACTS}. */
    private static final List<Members> FACT_ENTRIES = List.of(
            Members.of("argument", "access", "path", "folded"),
            Members.of("argument", "scheme", "host", "port", "is_address", "is_public"),
            Members.of("argument", "address"),
            Members.of("argument", "words", "plain", "shown"),
            Members.of("argument", "value"),
            Members.of("argument", "value"));

    private final PolicyInput stock;
    private final Occasion occasion;

    private record Members(ObjectShape shape, List<String> names) {
        static Members of(String... names) {
            return new Members(ObjectShape.of(names), List.of(names));
        }

        Value from(@Nullable Value source) {
            if (!(source instanceof ObjectValue object)) {
                return NullValue.NULL;
            }
            Value[] values = new Value[names.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = Objects.requireNonNullElse(object.get(names.get(i)), NullValue.NULL);
            }
            return shape.with(values);
        }
    }

    public OwnInput(PolicyInput stock, Occasion occasion) {
        this.stock = stock;
        this.occasion = occasion;
    }

    Instant time() {
        return occasion.time();
    }

    /** Converts the arguments, in time that grows with them. */
    public Value value() {
        boolean isItem = stock.member("item") instanceof ObjectValue;
        Instant time = occasion.time();
        String run = occasion.run();
        return ObjectValue.builder()
                .put("version", VERSION)
                .put("mode", WireNames.of(stock.access().mode()))
                .put("time", time.toString())
                .put("time_ns", NumberValue.of(TimeUnit.SECONDS.toNanos(time.getEpochSecond()) + time.getNano()))
                .put("agent", AGENT.from(stock.member("agent")))
                .put("run", run == null ? NullValue.NULL : StringValue.of(run))
                .put(
                        isItem ? "item" : "tool",
                        isItem ? ITEM.from(stock.member("item")) : TOOL.from(stock.member("tool")))
                .put("plan", PLAN.from(stock.member("plan")))
                .put(
                        "arguments",
                        occasion.arguments().isObject() ? Values.fromJson(occasion.arguments()) : ObjectValue.EMPTY)
                .put("facts", facts(stock.member("facts")))
                .build();
    }

    private static Value facts(Value source) {
        Value[] lists = new Value[FACT_ENTRIES.size()];
        for (int i = 0; i < lists.length; i++) {
            CollectionValue entries = (CollectionValue)
                    Objects.requireNonNull(source.get(FACTS.names().get(i)));
            lists[i] = ArrayValue.of(entries.values(), FACT_ENTRIES.get(i)::from);
        }
        return FACTS.shape().with(lists);
    }
}
