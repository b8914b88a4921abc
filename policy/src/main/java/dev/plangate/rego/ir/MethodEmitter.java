package dev.plangate.rego.ir;

import static dev.plangate.rego.ir.ClassEmitter.EVALUATION;
import static dev.plangate.rego.ir.ClassEmitter.EVALUATION_TYPE;
import static dev.plangate.rego.ir.ClassEmitter.SELF;
import static dev.plangate.rego.ir.ClassEmitter.VALUE;
import static dev.plangate.rego.ir.ClassEmitter.VALUE_TYPE;
import static dev.plangate.rego.ir.ClassEmitter.push;
import static dev.plangate.rego.ir.ClassEmitter.routineDescriptor;
import static dev.plangate.rego.ir.ClassEmitter.routineName;

import dev.plangate.rego.builtin.Builtin;
import dev.plangate.rego.ir.Instruction.Block;
import dev.plangate.rego.ir.Instruction.BuiltinCallee;
import dev.plangate.rego.ir.Instruction.Call;
import dev.plangate.rego.ir.Instruction.Constant;
import dev.plangate.rego.ir.Instruction.Copy;
import dev.plangate.rego.ir.Instruction.Jump;
import dev.plangate.rego.ir.Instruction.Local;
import dev.plangate.rego.ir.Instruction.Operand;
import dev.plangate.rego.ir.Instruction.Outlined;
import dev.plangate.rego.ir.Instruction.Return;
import dev.plangate.rego.ir.Instruction.RoutineCallee;
import dev.plangate.rego.ir.Instruction.Scan;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.NullValue;
import dev.plangate.rego.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the bytecode of one method: a routine, or a part outlined from one. Only control flow is written here; all
 * work on values is a call to {@link Evaluation}. An outlined method returns the label that its caller must go on to.
 */
final class MethodEmitter implements Opcodes {
    /** The label that ends the routine, with its value in place {@link #RESULT} of the shared array. */
    private static final int RETURNED = -2;

    private static final int RESULT = 0;
    private static final String COLLECTION = Type.getInternalName(CollectionValue.class);
    private static final String OUTLINED_DESCRIPTOR = "(" + EVALUATION_TYPE + Frame.ARRAY + ")I";
    private static final String BUILTIN_DESCRIPTOR =
            "(" + Type.getDescriptor(Builtin.class) + VALUE_TYPE.repeat(Builtin.MAX_ARITY) + ")" + VALUE_TYPE;

    private final ClassEmitter owner;
    private final MethodVisitor code;
    private final Map<Integer, Integer> shared;
    private final Frame frame;
    private final Map<Integer, Label> labels = new HashMap<>();

    /** The labels that are jumped to from here and lie in a calling method. */
    private final Map<Integer, Label> exits = new TreeMap<>();

    /** For each scan, by its label, the slot of its collection; its position is in the next. */
    private final Map<Integer, Integer> cursors = new HashMap<>();

    private @Nullable Label epilogue;
    private int resultSlot;

    private MethodEmitter(ClassEmitter owner, String name, String descriptor, Map<Integer, Integer> shared) {
        this.owner = owner;
        this.code = owner.staticMethod(name, descriptor);
        this.shared = shared;
        this.frame = new Frame(code, shared);
    }

    static void emit(ClassEmitter owner, int index, Routine routine, List<Instruction> body) {
        String name = routine.memoised() ? "compute" + index : routineName(index);
        String descriptor = routineDescriptor(routine.parameters().size());
        new MethodEmitter(owner, name, descriptor, Locals.sharedWithin(body, routine.parameters()))
                .routine(routine, body);
        if (routine.memoised()) {
            new MethodEmitter(owner, routineName(index), descriptor, Map.of()).memoised(index, name, descriptor);
        }
    }

    private void memoised(int index, String compute, String descriptor) {
        code.visitVarInsn(ALOAD, Frame.EVALUATION_SLOT);
        code.visitVarInsn(ALOAD, frame.declare(VALUE));
        code.visitVarInsn(ALOAD, frame.declare(VALUE));
        invoke("memo", "(" + VALUE_TYPE + VALUE_TYPE + ")" + Frame.ARRAY);
        code.visitVarInsn(ASTORE, frame.declareSharedArray());
        frame.open(Set.of());
        Label known = new Label();
        loadShared(index);
        code.visitJumpInsn(IFNONNULL, known);
        for (int slot = 0; slot < 3; slot++) {
            code.visitVarInsn(ALOAD, slot);
        }
        code.visitMethodInsn(INVOKESTATIC, SELF, compute, descriptor, false);
        code.visitMethodInsn(INVOKESTATIC, EVALUATION, "toMemo", "(" + VALUE_TYPE + ")" + VALUE_TYPE, false);
        frame.storeShared(index);
        frame.mark(known);
        loadShared(index);
        code.visitMethodInsn(INVOKESTATIC, EVALUATION, "fromMemo", "(" + VALUE_TYPE + ")" + VALUE_TYPE, false);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
    }

    private void routine(Routine routine, List<Instruction> body) {
        routine.parameters().forEach(frame::declareParameter);
        if (Outliner.isSplit(body)) {
            push(code, shared.size() + 1);
            code.visitTypeInsn(ANEWARRAY, VALUE);
            code.visitVarInsn(ASTORE, frame.declareSharedArray());
        }
        resultSlot = frame.newReference(VALUE);
        Label end = new Label();
        epilogue = end;
        open(body);
        code.visitVarInsn(ALOAD, Frame.EVALUATION_SLOT);
        push(code, steps(body));
        invoke("enter", "(I)V");
        instructions(body);
        if (!exits.isEmpty()) {
            jump(end);
            frame.mark(label(RETURNED));
            loadShared(RESULT);
            code.visitVarInsn(ASTORE, resultSlot);
        }
        frame.mark(end);
        code.visitVarInsn(ALOAD, Frame.EVALUATION_SLOT);
        code.visitVarInsn(ALOAD, resultSlot);
        invoke("leave", "(" + VALUE_TYPE + ")" + VALUE_TYPE);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
    }

    private void outlinedBody(List<Instruction> body) {
        frame.declareSharedArray();
        open(body);
        instructions(body);
        push(code, Instruction.NO_LABEL);
        code.visitInsn(IRETURN);
        for (Map.Entry<Integer, Label> exit : exits.entrySet()) {
            frame.mark(exit.getValue());
            push(code, exit.getKey());
            code.visitInsn(IRETURN);
        }
        code.visitMaxs(0, 0);
    }

    private void open(List<Instruction> body) {
        Instruction.visit(body, false, instruction -> {
            if (instruction instanceof Scan scan) {
                cursors.put(scan.next(), frame.newReference(COLLECTION));
                frame.newInteger();
            }
        });
        frame.open(Locals.usedBy(body));
    }

    private void instructions(List<Instruction> body) {
        for (Instruction instruction : body) {
            if (instruction instanceof Call call) {
                call(call);
            } else if (instruction instanceof Copy copy) {
                load(copy.source());
                frame.store(copy.target());
            } else if (instruction instanceof Block block) {
                labels.put(block.end(), new Label());
                instructions(block.body());
                frame.mark(label(block.end()));
            } else if (instruction instanceof Scan scan) {
                scan(scan);
            } else if (instruction instanceof Jump jump) {
                jump(label(jump.label()));
            } else if (instruction instanceof Return exit) {
                exit(exit);
            } else {
                outlined((Outlined) instruction);
            }
        }
    }

    private void call(Call call) {
        List<Operand> operands = call.operands();
        for (int i = 0; i < operands.size(); i++) {
            if (call.callee().needs(i) && operands.get(i) instanceof Local local) {
                frame.load(local.number());
                code.visitJumpInsn(IFNULL, label(call.otherwise()));
            }
        }
        if (call.callee().canFail()) {
            site(call.site());
        }
        code.visitVarInsn(ALOAD, Frame.EVALUATION_SLOT);
        if (call.callee() instanceof BuiltinCallee builtin) {
            owner.pushConstant(code, builtin.builtin());
            operands.forEach(this::load);
            for (int i = operands.size(); i < Builtin.MAX_ARITY; i++) {
                owner.pushConstant(code, NullValue.NULL);
            }
            invoke("call", BUILTIN_DESCRIPTOR);
        } else if (call.callee() instanceof RoutineCallee routine) {
            operands.forEach(this::load);
            String descriptor = routineDescriptor(operands.size());
            code.visitMethodInsn(INVOKESTATIC, SELF, routineName(routine.index()), descriptor, false);
        } else {
            operands.forEach(this::load);
            invoke(((Operation) call.callee()).method, "(" + VALUE_TYPE.repeat(operands.size()) + ")" + VALUE_TYPE);
        }
        if (call.target() != Instruction.NO_LOCAL) {
            code.visitInsn(DUP);
            frame.store(call.target());
        }
        if (call.otherwise() == Instruction.NO_LABEL) {
            code.visitInsn(POP);
        } else {
            code.visitJumpInsn(IFNULL, label(call.otherwise()));
        }
    }

    private void scan(Scan scan) {
        int collection = Objects.requireNonNull(cursors.get(scan.next()));
        int position = collection + 1;
        Label next = new Label();
        Label end = new Label();
        labels.put(scan.next(), next);
        site(scan.site());
        code.visitVarInsn(ALOAD, Frame.EVALUATION_SLOT);
        frame.load(scan.source());
        push(code, steps(scan.body()));
        invoke("scan", "(" + VALUE_TYPE + "I)L" + COLLECTION + ";");
        code.visitVarInsn(ASTORE, collection);
        code.visitInsn(ICONST_M1);
        code.visitVarInsn(ISTORE, position);
        frame.mark(next);
        code.visitIincInsn(position, 1);
        code.visitVarInsn(ILOAD, position);
        code.visitVarInsn(ALOAD, collection);
        code.visitMethodInsn(INVOKEVIRTUAL, COLLECTION, "size", "()I", false);
        code.visitJumpInsn(IF_ICMPGE, end);
        entry(collection, "keyAt", scan.key());
        entry(collection, "valueAt", scan.value());
        instructions(scan.body());
        jump(next);
        frame.mark(end);
    }

    private void entry(int collection, String accessor, int target) {
        if (target != Instruction.NO_LOCAL) {
            code.visitVarInsn(ALOAD, collection);
            code.visitVarInsn(ILOAD, collection + 1);
            code.visitMethodInsn(INVOKEVIRTUAL, COLLECTION, accessor, "(I)" + VALUE_TYPE, false);
            frame.store(target);
        }
    }

    private void exit(Return exit) {
        frame.load(exit.source());
        if (epilogue == null) {
            frame.storeShared(RESULT);
            jump(label(RETURNED));
        } else {
            code.visitVarInsn(ASTORE, resultSlot);
            jump(epilogue);
        }
    }

    private void outlined(Outlined outlined) {
        String name = owner.nextOutlinedName();
        MethodEmitter callee = new MethodEmitter(owner, name, OUTLINED_DESCRIPTOR, shared);
        callee.outlinedBody(outlined.body());
        code.visitVarInsn(ALOAD, Frame.EVALUATION_SLOT);
        frame.loadSharedArray();
        code.visitMethodInsn(INVOKESTATIC, SELF, name, OUTLINED_DESCRIPTOR, false);
        int[] keys = callee.exits.keySet().stream().mapToInt(Integer::intValue).toArray();
        Label onward = new Label();
        code.visitLookupSwitchInsn(
                onward, keys, Arrays.stream(keys).mapToObj(this::label).toArray(Label[]::new));
        frame.mark(onward);
    }

    /** What one pass over the body may cost, apart from the turns of its scans. */
    private static int steps(List<Instruction> body) {
        int steps = 1;
        for (Instruction instruction : body) {
            if (instruction instanceof Block block) {
                steps += steps(block.body()) - 1;
            } else if (instruction instanceof Outlined outlined) {
                steps += steps(outlined.body()) - 1;
            } else if (!(instruction instanceof Copy)) {
                steps++;
            }
        }
        return steps;
    }

    private Label label(int number) {
        Label own = labels.get(number);
        return own != null ? own : exits.computeIfAbsent(number, unused -> new Label());
    }

    /** The verifier wants a frame after a jump, even where nothing can arrive. */
    private void jump(Label label) {
        code.visitJumpInsn(GOTO, label);
        frame.mark(new Label());
    }

    private void site(int site) {
        code.visitVarInsn(ALOAD, Frame.EVALUATION_SLOT);
        push(code, site);
        code.visitFieldInsn(PUTFIELD, EVALUATION, "site", "I");
    }

    private void load(Operand operand) {
        if (operand instanceof Local local) {
            frame.load(local.number());
            return;
        }
        Value constant = ((Constant) operand).value();
        if (constant == null) {
            code.visitInsn(ACONST_NULL);
        } else {
            owner.pushConstant(code, constant);
        }
    }

    private void loadShared(int index) {
        frame.loadSharedArray();
        push(code, index);
        code.visitInsn(AALOAD);
    }

    private void invoke(String method, String descriptor) {
        code.visitMethodInsn(INVOKEVIRTUAL, EVALUATION, method, descriptor, false);
    }
}
