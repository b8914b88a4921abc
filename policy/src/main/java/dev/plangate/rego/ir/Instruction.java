package dev.plangate.rego.ir;

import dev.plangate.rego.builtin.Builtin;
import dev.plangate.rego.value.Value;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a plan's thirty-odd statements come down to. Locals keep the plan's numbers, and hold null while undefined. Each
 * label is the end of one enclosing {@link Block} or of one turn of a {@link Scan}, so every jump leads outwards.
 */
sealed interface Instruction {
    /** The target of a result that nobody reads. */
    int NO_LOCAL = -1;

    /** Stands for a label where an undefined result is no reason to leave the block. */
    int NO_LABEL = -1;

    sealed interface Operand {}

    record Local(int number) implements Operand {}

    /** A null value is undefined. */
    record Constant(@Nullable Value value) implements Operand {}

    record Block(int end, List<Instruction> body) implements Instruction {}

    /** Runs the body once for each entry of the source. */
    record Scan(int source, int key, int value, int next, List<Instruction> body, int site) implements Instruction {
        Scan withBody(List<Instruction> other) {
            return new Scan(source, key, value, next, other, site);
        }
    }

    record Jump(int label) implements Instruction {}

    record Return(int source) implements Instruction {}

    record Copy(Operand source, int target) implements Instruction {}

    /** Goes to {@code otherwise} when the result is undefined, or an operand is that the callee needs. */
    record Call(Callee callee, List<Operand> operands, int target, int otherwise, int site) implements Instruction {}

    /** Instructions moved to a method of their own, because theirs would have been too long. */
    record Outlined(List<Instruction> body) implements Instruction {}

    sealed interface Callee permits Operation, BuiltinCallee, RoutineCallee {
        /** Whether the operand at this position must be defined. */
        default boolean needs(int position) {
            return true;
        }

        /** Whether the call's place must be noted for an error message. */
        default boolean canFail() {
            return true;
        }
    }

    record BuiltinCallee(Builtin builtin) implements Callee {}

    record RoutineCallee(int index) implements Callee {
        /** The input may be undefined. */
        @Override
        public boolean needs(int position) {
            return position > 0;
        }
    }

    /** Visits each instruction, before those nested in it. */
    static void visit(List<Instruction> instructions, boolean intoOutlined, Consumer<Instruction> visitor) {
        for (Instruction instruction : instructions) {
            visitor.accept(instruction);
            if (instruction instanceof Block block) {
                visit(block.body(), intoOutlined, visitor);
            } else if (instruction instanceof Scan scan) {
                visit(scan.body(), intoOutlined, visitor);
            } else if (intoOutlined && instruction instanceof Outlined outlined) {
                visit(outlined.body(), true, visitor);
            }
        }
    }
}
