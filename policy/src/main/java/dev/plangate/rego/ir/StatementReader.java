package dev.plangate.rego.ir;

import static dev.plangate.rego.ir.Instruction.NO_LABEL;
import static dev.plangate.rego.ir.Instruction.NO_LOCAL;

import dev.plangate.document.SafeText;
import dev.plangate.rego.ir.Instruction.Block;
import dev.plangate.rego.ir.Instruction.Call;
import dev.plangate.rego.ir.Instruction.Callee;
import dev.plangate.rego.ir.Instruction.Constant;
import dev.plangate.rego.ir.Instruction.Copy;
import dev.plangate.rego.ir.Instruction.Jump;
import dev.plangate.rego.ir.Instruction.Local;
import dev.plangate.rego.ir.Instruction.Operand;
import dev.plangate.rego.ir.Instruction.Return;
import dev.plangate.rego.ir.Instruction.Scan;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.NullValue;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns one routine's statements into instructions. An undefined statement leaves its innermost block. */
final class StatementReader {
    private static final int MAX_NESTING = 400;

    private final ProgramReader tables;

    /** The levels that a {@code BreakStmt} counts, innermost last. */
    private final List<Level> levels = new ArrayList<>();

    /** The locals that hold a part of the data document, reached by a reference that starts at {@code data}. */
    private final Set<Integer> stored = new HashSet<>(Set.of(1));

    private int nextLabel;

    /** Locals of our own count downwards, clear of the plan's. */
    private int nextTemporary = NO_LOCAL - 1;

    /** {@code undo} takes back what a {@code with} replaced, for a jump that leaves it. */
    private record Level(int label, @Nullable Copy undo) {}

    private StatementReader(ProgramReader tables) {
        this.tables = tables;
    }

    static List<Instruction> read(ProgramReader tables, IrNode routine) {
        List<Instruction> body = new ArrayList<>();
        new StatementReader(tables).blocks(routine, body);
        return ConstantFolder.fold(body);
    }

    private void blocks(IrNode owner, List<Instruction> out) {
        for (IrNode block : owner.objects("blocks")) {
            int end = nextLabel++;
            out.add(new Block(end, statements(block, new Level(end, null))));
        }
    }

    private List<Instruction> statements(IrNode block, Level level) {
        if (levels.size() >= MAX_NESTING) {
            throw block.malformed("blocks are nested more than " + MAX_NESTING + " deep");
        }
        levels.add(level);
        List<Instruction> out = new ArrayList<>();
        for (IrNode statement : block.objects("stmts")) {
            statement(new IrNode(statement.json().path("stmt"), statement.text("type")), out);
        }
        levels.remove(levels.size() - 1);
        return out;
    }

    private void statement(IrNode s, List<Instruction> out) {
        switch (s.name()) {
            case "NopStmt" -> {}
            case "BlockStmt" -> blocks(s, out);
            case "BreakStmt" -> breakOut(s, out);
            default -> out.add(instruction(s));
        }
    }

    private Instruction instruction(IrNode s) {
        return switch (s.name()) {
            case "ScanStmt" -> scan(s);
            case "NotStmt" -> not(s);
            case "WithStmt" -> with(s);
            case "CallStmt" -> call(s);
            case "CallDynamicStmt" -> callDynamic(s);
            case "ReturnLocalStmt" -> new Return(s.index("source"));
            case "AssignVarStmt" -> new Copy(operand(s, "source"), s.index("target"));
            case "ResetLocalStmt" -> assign(s, null);
            case "MakeNullStmt" -> assign(s, NullValue.NULL);
            case "MakeArrayStmt" -> assign(s, ArrayValue.EMPTY);
            case "MakeObjectStmt" -> assign(s, ObjectValue.EMPTY);
            case "MakeSetStmt" -> assign(s, SetValue.EMPTY);
            case "AssignIntStmt", "MakeNumberIntStmt" -> assign(s, NumberValue.of(s.integer("value")));
            case "MakeNumberRefStmt" -> assign(s, number(s));
            case "AssignVarOnceStmt" -> compute(s, Operation.ASSIGN_ONCE, "target", "source", "target");
            case "DotStmt" -> dot(s);
            case "LenStmt" -> compute(s, Operation.LENGTH, "target", "source");
            case "ArrayAppendStmt" -> compute(s, Operation.APPEND, "array", "array", "value");
            case "SetAddStmt" -> compute(s, Operation.ADD, "set", "set", "value");
            case "ObjectInsertStmt" -> compute(s, Operation.INSERT, "object", "object", "key", "value");
            case "ObjectInsertOnceStmt" -> compute(s, Operation.INSERT_ONCE, "object", "object", "key", "value");
            case "ObjectMergeStmt" -> compute(s, Operation.MERGE, "target", "a", "b");
            case "EqualStmt" -> compute(s, Operation.EQUAL, null, "a", "b");
            case "NotEqualStmt" -> compute(s, Operation.NOT_EQUAL, null, "a", "b");
            case "IsArrayStmt" -> compute(s, Operation.IS_ARRAY, null, "source");
            case "IsObjectStmt" -> compute(s, Operation.IS_OBJECT, null, "source");
            case "IsSetStmt" -> compute(s, Operation.IS_SET, null, "source");
            case "IsDefinedStmt" -> compute(s, Operation.IS_DEFINED, null, "source");
            case "IsUndefinedStmt" -> compute(s, Operation.IS_UNDEFINED, null, "source");
            case "ResultSetAddStmt" -> compute(s, Operation.YIELD, null, "value");
            default ->
                throw new InvalidPolicyException("the plan has a statement of unknown type " + SafeText.quote(s.name())
                        + "; build it with OPA 1.17, or run the policy on an OPA server (policy.opa)");
        };
    }

    private Instruction dot(IrNode s) {
        boolean inData = operand(s, "source") instanceof Local source && stored.contains(source.number());
        if (inData) {
            stored.add(s.index("target"));
        }
        return compute(s, inData ? Operation.DOT_STORED : Operation.DOT, "target", "source", "key");
    }

    private void breakOut(IrNode s, List<Instruction> out) {
        int target = levels.size() - 1 - s.index("index");
        if (target < 0) {
            throw s.malformed("index leads out of the function");
        }
        for (int i = levels.size() - 1; i > target; i--) {
            Copy undo = levels.get(i).undo();
            if (undo != null) {
                out.add(undo);
            }
        }
        out.add(new Jump(levels.get(target).label()));
    }

    /** Two levels: breaking out of the inner one goes on to the next entry, and out of the outer one ends the scan. */
    private Instruction scan(IrNode s) {
        int end = nextLabel++;
        int next = nextLabel++;
        if (stored.contains(s.index("source"))) {
            stored.add(s.index("value"));
        }
        levels.add(new Level(end, null));
        List<Instruction> body = statements(s.object("block"), new Level(next, null));
        levels.remove(levels.size() - 1);
        Scan scan = new Scan(s.index("source"), s.index("key"), s.index("value"), next, body, tables.site(s));
        return new Block(end, List.of(scan));
    }

    private Instruction not(IrNode s) {
        int undefined = nextLabel++;
        List<Instruction> body = statements(s.object("block"), new Level(undefined, null));
        body.add(new Jump(innermost()));
        return new Block(undefined, body);
    }

    private Instruction with(IrNode s) {
        Local replaced = new Local(s.index("local"));
        Local saved = new Local(nextTemporary--);
        Copy undo = new Copy(saved, replaced.number());
        Constant path = new Constant(ArrayValue.of(s.indexes("path"), index -> tables.string(index, s)));
        Call replace = new Call(
                Operation.REPLACE_AT,
                List.of(path, replaced, operand(s, "value")),
                replaced.number(),
                NO_LABEL,
                tables.site(s));
        int done = nextLabel++;
        int undefined = nextLabel++;
        List<Instruction> body = statements(s.object("block"), new Level(undefined, undo));
        body.add(undo);
        body.add(new Jump(done));
        Copy save = new Copy(replaced, saved.number());
        return new Block(done, List.of(save, replace, new Block(undefined, body), undo, new Jump(innermost())));
    }

    private Instruction call(IrNode s) {
        List<Operand> operands = new ArrayList<>();
        for (IrNode argument : s.objects("args")) {
            operands.add(tagged(argument));
        }
        Callee callee = tables.callee(s, operands.size());
        return new Call(callee, operands, s.index("result"), innermost(), tables.site(s));
    }

    private Instruction callDynamic(IrNode s) {
        List<Integer> arguments = s.indexes("args");
        if (arguments.size() != 2) {
            throw s.malformed("args must be the input and the data");
        }
        int site = tables.site(s);
        Local path = new Local(nextTemporary--);
        List<Instruction> body = new ArrayList<>();
        body.add(new Copy(new Constant(ArrayValue.EMPTY), path.number()));
        for (IrNode segment : s.objects("path")) {
            body.add(new Call(Operation.APPEND, List.of(path, tagged(segment)), path.number(), innermost(), site));
        }
        List<Operand> operands = List.of(path, new Local(arguments.get(0)), new Local(arguments.get(1)));
        body.add(new Call(Operation.CALL_BY_PATH, operands, s.index("result"), innermost(), site));
        return new Block(nextLabel++, body);
    }

    private Instruction compute(IrNode s, Operation operation, @Nullable String target, String... members) {
        List<Operand> operands = new ArrayList<>();
        for (String member : members) {
            operands.add(operand(s, member));
        }
        return new Call(operation, operands, target == null ? NO_LOCAL : s.index(target), innermost(), tables.site(s));
    }

    private static Instruction assign(IrNode s, @Nullable Value constant) {
        return new Copy(new Constant(constant), s.index("target"));
    }

    private NumberValue number(IrNode s) {
        String spelling =
                tables.string(s.index(s.has("index") ? "index" : "Index"), s).text();
        try {
            return NumberValue.parse(spelling);
        } catch (NumberFormatException e) {
            throw s.malformed(SafeText.quote(spelling) + " is not a number");
        }
    }

    /** Some members are bare locals, and others are tagged. */
    private Operand operand(IrNode s, String member) {
        JsonNode json = s.json().path(member);
        return json.isObject() ? tagged(s.object(member)) : new Local(s.index(member));
    }

    private Operand tagged(IrNode operand) {
        return switch (operand.text("type")) {
            case "local" -> new Local(operand.index("value"));
            case "bool" -> new Constant(BooleanValue.of(operand.bool("value")));
            case "string_index" -> new Constant(tables.string(operand.index("value"), operand));
            default -> throw operand.malformed("type must be local, bool or string_index");
        };
    }

    private int innermost() {
        return levels.get(levels.size() - 1).label();
    }
}
