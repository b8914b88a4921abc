package dev.plangate.rego.ir;

import static dev.plangate.rego.ir.ClassEmitter.EVALUATION;
import static dev.plangate.rego.ir.ClassEmitter.VALUE;
import static dev.plangate.rego.ir.ClassEmitter.push;
import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.F_FULL;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.INTEGER;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.SWAP;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Where one generated method keeps its locals: in JVM slots, or, for those shared with outlined methods, in an array.
 * Every slot is given its one type on entry, so that the verifier's frame is the same at every label.
 */
final class Frame {
    static final int EVALUATION_SLOT = 0;
    static final String ARRAY = "[L" + VALUE + ";";

    private final MethodVisitor code;
    private final Map<Integer, Integer> shared;
    private final Map<Integer, Integer> slots = new HashMap<>();
    private final List<Object> types = new ArrayList<>(List.of(EVALUATION));
    private int sharedSlot;

    Frame(MethodVisitor code, Map<Integer, Integer> shared) {
        this.code = code;
        this.shared = shared;
    }

    /** Names the next slot, which the caller or the prologue fills. */
    int declare(Object type) {
        types.add(type);
        return types.size() - 1;
    }

    void declareParameter(int local) {
        slots.put(local, declare(VALUE));
    }

    int declareSharedArray() {
        sharedSlot = declare(ARRAY);
        return sharedSlot;
    }

    int newReference(String type) {
        code.visitInsn(ACONST_NULL);
        code.visitVarInsn(ASTORE, types.size());
        return declare(type);
    }

    int newInteger() {
        code.visitInsn(ICONST_0);
        code.visitVarInsn(ISTORE, types.size());
        return declare(INTEGER);
    }

    /** Gives each local its place, and ends the prologue. */
    void open(Set<Integer> locals) {
        for (Map.Entry<Integer, Integer> parameter : slots.entrySet()) {
            if (shared.containsKey(parameter.getKey())) {
                code.visitVarInsn(ALOAD, parameter.getValue());
                store(parameter.getKey());
            }
        }
        for (int local : locals) {
            if (!shared.containsKey(local) && !slots.containsKey(local)) {
                slots.put(local, newReference(VALUE));
            }
        }
        code.visitInsn(NOP);
        code.visitFrame(F_FULL, types.size(), types.toArray(), 0, new Object[0]);
    }

    /** The stack must be empty here. */
    void mark(Label label) {
        code.visitLabel(label);
        code.visitFrame(F_SAME, 0, null, 0, null);
    }

    void loadSharedArray() {
        code.visitVarInsn(ALOAD, sharedSlot);
    }

    void load(int local) {
        Integer index = shared.get(local);
        if (index == null) {
            code.visitVarInsn(ALOAD, Objects.requireNonNull(slots.get(local)));
        } else {
            loadSharedArray();
            push(code, index);
            code.visitInsn(AALOAD);
        }
    }

    void store(int local) {
        Integer index = shared.get(local);
        if (index == null) {
            code.visitVarInsn(ASTORE, Objects.requireNonNull(slots.get(local)));
        } else {
            storeShared(index);
        }
    }

    void storeShared(int index) {
        loadSharedArray();
        code.visitInsn(SWAP);
        push(code, index);
        code.visitInsn(SWAP);
        code.visitInsn(AASTORE);
    }
}
