package dev.plangate.rego.ir;

import dev.plangate.rego.ir.Instruction.Block;
import dev.plangate.rego.ir.Instruction.Call;
import dev.plangate.rego.ir.Instruction.Constant;
import dev.plangate.rego.ir.Instruction.Copy;
import dev.plangate.rego.ir.Instruction.Local;
import dev.plangate.rego.ir.Instruction.Operand;
import dev.plangate.rego.ir.Instruction.Scan;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.Drafts;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds literal collections once, at load, where a plan would build them part by part on every evaluation. Then it
 * drops the assignments that nothing reads.
 */
final class ConstantFolder {
    private ConstantFolder() {}

    static List<Instruction> fold(List<Instruction> routine) {
        // Twice, because a scan's key is first copied to a variable, which is what nothing reads.
        return withoutUnread(withoutUnread(foldRuns(routine)));
    }

    private static List<Instruction> withoutUnread(List<Instruction> routine) {
        Set<Integer> read = new HashSet<>();
        Instruction.visit(routine, true, instruction -> Locals.read(instruction, read));
        return withoutUnread(routine, read);
    }

    private static List<Instruction> foldRuns(List<Instruction> body) {
        List<Instruction> out = new ArrayList<>();
        Map<Integer, Value> pending = new LinkedHashMap<>();
        for (Instruction instruction : body) {
            if (!absorb(instruction, pending)) {
                flush(pending, out);
                if (instruction instanceof Block block) {
                    out.add(new Block(block.end(), foldRuns(block.body())));
                } else {
                    out.add(instruction instanceof Scan scan ? scan.withBody(foldRuns(scan.body())) : instruction);
                }
            }
        }
        flush(pending, out);
        return out;
    }

    /** Carries out the instruction on the pending constants, if it needs nothing else. */
    private static boolean absorb(Instruction instruction, Map<Integer, Value> pending) {
        if (instruction instanceof Copy copy) {
            Value value = known(copy.source(), pending);
            Drafts.seal(value);
            return assign(copy.target(), value, pending);
        }
        return instruction instanceof Call call && assign(call.target(), grown(call, pending), pending);
    }

    private static boolean assign(int target, @Nullable Value value, Map<Integer, Value> pending) {
        if (value != null) {
            pending.put(target, value);
        }
        return value != null;
    }

    private static @Nullable Value grown(Call call, Map<Integer, Value> pending) {
        List<Value> operands = new ArrayList<>();
        for (Operand operand : call.operands()) {
            Value value = known(operand, pending);
            if (value == null) {
                return null;
            }
            operands.add(value);
        }
        if (call.callee() == Operation.APPEND && operands.get(0) instanceof ArrayValue array) {
            Drafts.seal(operands.get(1));
            return Drafts.append(array, operands.get(1));
        }
        if (call.callee() == Operation.ADD && operands.get(0) instanceof SetValue set) {
            Drafts.seal(operands.get(1));
            return Drafts.add(set, operands.get(1));
        }
        if (call.callee() == Operation.INSERT && operands.get(0) instanceof ObjectValue object) {
            Drafts.seal(operands.get(1));
            Drafts.seal(operands.get(2));
            return Drafts.put(object, operands.get(1), operands.get(2));
        }
        return null;
    }

    private static @Nullable Value known(Operand operand, Map<Integer, Value> pending) {
        return operand instanceof Local local ? pending.get(local.number()) : ((Constant) operand).value();
    }

    private static void flush(Map<Integer, Value> pending, List<Instruction> out) {
        for (Map.Entry<Integer, Value> entry : pending.entrySet()) {
            Drafts.seal(entry.getValue());
            out.add(new Copy(new Constant(entry.getValue()), entry.getKey()));
        }
        pending.clear();
    }

    private static List<Instruction> withoutUnread(List<Instruction> body, Set<Integer> read) {
        List<Instruction> out = new ArrayList<>();
        for (Instruction instruction : body) {
            if (instruction instanceof Block block) {
                out.add(new Block(block.end(), withoutUnread(block.body(), read)));
            } else if (instruction instanceof Scan scan) {
                int key = read.contains(scan.key()) ? scan.key() : Instruction.NO_LOCAL;
                List<Instruction> turn = withoutUnread(scan.body(), read);
                out.add(new Scan(scan.source(), key, scan.value(), scan.next(), turn, scan.site()));
            } else if (!(instruction instanceof Copy copy) || read.contains(copy.target())) {
                out.add(instruction);
            }
        }
        return out;
    }
}
