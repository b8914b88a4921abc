package dev.plangate.rego.ir;

import dev.plangate.rego.builtin.Builtin;
import dev.plangate.rego.builtin.Environment;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.Drafts;
import dev.plangate.rego.value.ErrorCode;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of one evaluation, on one thread, and every operation that compiled code calls: see {@link Operation} and
 * {@link MethodEmitter}. Null stands for undefined throughout.
 */
@SuppressWarnings("ReferenceEquality") // Identity is the point: of the memo's documents, and of its marker.
final class Evaluation extends Environment {
    private static final int MAX_CALL_DEPTH = 200;
    private static final Value MEMOISED_UNDEFINED = StringValue.of("undefined");

    /** Copying a reference is far cheaper than a step. */
    private static final int COPIES_PER_STEP = 16;

    /** The place of the latest instruction that could fail. */
    int site;

    private final Routines routines;
    private final Map<Value, Integer> rulesByPath;
    private final boolean strict;
    private final Memo original;
    private Memo replaced;
    private int callDepth;
    private ArrayValue results = ArrayValue.EMPTY;

    /** The values of rules, which hold for one input and one data document. */
    @SuppressWarnings("ArrayRecordComponent") // Compiled code fills the array, and memos are never compared.
    private record Memo(@Nullable Value input, @Nullable Value data, Value[] values) {
        boolean isFor(@Nullable Value otherInput, @Nullable Value otherData) {
            return input == otherInput && data == otherData;
        }
    }

    Evaluation(
            Routines routines,
            int routineCount,
            Map<Value, Integer> rulesByPath,
            CompiledPolicy.Options options,
            boolean strict,
            @Nullable Value input,
            Value data) {
        super(options.clock(), options.maxSteps());
        this.routines = routines;
        this.rulesByPath = rulesByPath;
        this.strict = strict;
        this.original = new Memo(input, data, new Value[routineCount]);
        this.replaced = original;
    }

    ArrayValue run(int entrypoint) {
        routines.run(this, entrypoint, original.input(), original.data());
        Drafts.seal(results);
        return results;
    }

    void enter(int steps) {
        spend(steps);
        if (++callDepth > MAX_CALL_DEPTH) {
            throw Fault.limit("rules call each other more than " + MAX_CALL_DEPTH + " deep");
        }
    }

    @Nullable
    Value leave(@Nullable Value result) {
        callDepth--;
        Drafts.seal(result);
        return result;
    }

    Value[] memo(@Nullable Value input, @Nullable Value data) {
        return original.isFor(input, data) ? original.values() : memoUnderWith(input, data);
    }

    private Value[] memoUnderWith(@Nullable Value input, @Nullable Value data) {
        if (!replaced.isFor(input, data)) {
            spend(original.values().length / COPIES_PER_STEP);
            replaced = new Memo(input, data, new Value[original.values().length]);
        }
        return replaced.values();
    }

    static Value toMemo(@Nullable Value value) {
        return value == null ? MEMOISED_UNDEFINED : value;
    }

    static @Nullable Value fromMemo(Value memoised) {
        return memoised == MEMOISED_UNDEFINED ? null : memoised;
    }

    /** Pays for every turn in advance. A scalar has no entries. */
    CollectionValue scan(@Nullable Value source, int stepsPerTurn) {
        if (!(source instanceof CollectionValue collection)) {
            return ArrayValue.EMPTY;
        }
        Drafts.seal(collection);
        spend((long) collection.size() * stepsPerTurn);
        return collection;
    }

    @Nullable
    Value call(Builtin builtin, Value a, Value b, Value c, Value d) {
        try {
            return builtin.call(this, a, b, c, d);
        } catch (Fault fault) {
            return failed(builtin, fault);
        }
    }

    private @Nullable Value failed(Builtin builtin, Fault fault) {
        if (!strict && (fault.code() == ErrorCode.TYPE || fault.code() == ErrorCode.BUILTIN)) {
            return null;
        }
        throw new Fault(fault.code(), builtin.name() + ": " + fault.detail());
    }

    @Nullable
    Value callByPath(Value path, @Nullable Value input, @Nullable Value data) {
        Integer rule = rulesByPath.get(path);
        return rule == null ? null : routines.run(this, rule, input, data);
    }

    @Nullable
    Value dot(Value source, Value key) {
        spend(key.weight() - 1);
        return source.get(key);
    }

    /** OPA's store is addressed by text, so there {@code 2} and {@code "2"} are the same key or index. */
    @Nullable
    Value dotStored(Value source, Value key) {
        Value found = dot(source, key);
        if (found != null) {
            return found;
        }
        if (source instanceof ObjectValue && key instanceof NumberValue number) {
            return source.get(number.spelling());
        }
        return source instanceof ArrayValue && key instanceof StringValue index ? itemAt(source, index.text()) : null;
    }

    private static @Nullable Value itemAt(Value array, String index) {
        try {
            return array.get(NumberValue.parse(index));
        } catch (NumberFormatException e) {
            return null;
        }
    }

    @Nullable
    Value length(Value source) {
        if (source instanceof StringValue string) {
            spend(source.weight());
            return NumberValue.of(string.text().codePointCount(0, string.text().length()));
        }
        return source instanceof CollectionValue collection ? NumberValue.of(collection.size()) : null;
    }

    @Nullable
    Value equal(Value a, Value b) {
        return areEqual(a, b) ? a : null;
    }

    @Nullable
    Value notEqual(Value a, Value b) {
        return areEqual(a, b) ? null : a;
    }

    @Nullable
    Value isArray(Value value) {
        return value instanceof ArrayValue ? value : null;
    }

    @Nullable
    Value isObject(Value value) {
        return value instanceof ObjectValue ? value : null;
    }

    @Nullable
    Value isSet(Value value) {
        return value instanceof SetValue ? value : null;
    }

    Value isDefined(Value value) {
        return value;
    }

    @Nullable
    Value isUndefined(@Nullable Value value) {
        return value == null ? BooleanValue.TRUE : null;
    }

    Value assignOnce(Value value, @Nullable Value earlier) {
        if (earlier != null && !areEqual(earlier, value)) {
            throw new Fault(ErrorCode.CONFLICT, "a complete rule or a function must not produce multiple outputs");
        }
        return value;
    }

    Value append(Value target, Value item) {
        if (!(target instanceof ArrayValue array)) {
            throw new Fault(ErrorCode.INTERNAL, "the plan appends to a value that is no array");
        }
        prepare(array, item);
        return Drafts.append(array, item);
    }

    Value add(Value target, Value member) {
        if (!(target instanceof SetValue set)) {
            throw keyConflict();
        }
        spend(member.weight());
        prepare(set, member);
        return Drafts.add(set, member);
    }

    Value insert(Value target, Value key, Value value) {
        if (!(target instanceof ObjectValue object)) {
            throw keyConflict();
        }
        spend(key.weight());
        Drafts.seal(key);
        prepare(object, value);
        return Drafts.put(object, key, value);
    }

    Value insertOnce(Value target, Value key, Value value) {
        Value earlier = target.get(key);
        if (earlier != null && !areEqual(earlier, value)) {
            throw keyConflict();
        }
        return insert(target, key, value);
    }

    /** Sealing the part first keeps a malformed plan from putting a draft inside itself. */
    private void prepare(CollectionValue target, Value part) {
        Drafts.seal(part);
        spend(Drafts.copyCost(target) / COPIES_PER_STEP);
    }

    /** Lays stored data over what rules produce; where they cannot be joined, the stored data stands. */
    Value merge(Value stored, Value virtual) {
        if (!(stored instanceof ObjectValue) || !(virtual instanceof ObjectValue additions)) {
            return stored;
        }
        spend(additions.size());
        Drafts.seal(stored);
        Value merged = stored;
        for (int i = 0; i < additions.size(); i++) {
            Value own = stored.get(additions.keyAt(i));
            Value added = additions.valueAt(i);
            merged = insert(merged, additions.keyAt(i), own == null ? added : merge(own, added));
        }
        return merged;
    }

    @Nullable
    Value replaceAt(Value path, @Nullable Value document, @Nullable Value replacement) {
        return replacement == null ? null : replaceFrom((ArrayValue) path, 0, document, replacement);
    }

    private Value replaceFrom(ArrayValue path, int position, @Nullable Value document, Value replacement) {
        if (position == path.size()) {
            return replacement;
        }
        Value key = path.valueAt(position);
        ObjectValue parent = document instanceof ObjectValue object ? object : ObjectValue.EMPTY;
        Drafts.seal(parent);
        return insert(parent, key, replaceFrom(path, position + 1, parent.get(key), replacement));
    }

    Value addResult(Value bindings) {
        results = Drafts.append(results, bindings);
        return bindings;
    }

    private static Fault keyConflict() {
        return new Fault(ErrorCode.CONFLICT, "object keys must be unique");
    }
}
