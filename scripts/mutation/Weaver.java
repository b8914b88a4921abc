package mutation;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;
import org.pitest.mutationtest.engine.Location;
import org.pitest.mutationtest.engine.Mutant;

/** Puts all of a class's mutants into that class. Each method starts by asking the {@link Switch} which body to run. */
final class Weaver {
    private final ClassNode type;
    private final SortedMap<Integer, MethodNode> mutants = new TreeMap<>();

    Weaver(byte[] original) {
        type = read(original);
    }

    void add(int number, Mutant mutant) {
        Location place = mutant.getDetails().getId().getLocation();
        for (MethodNode method : read(mutant.getBytes()).methods) {
            if (method.name.equals(place.getMethodName()) && method.desc.equals(place.getMethodDesc())) {
                mutants.put(number, method);
            }
        }
    }

    byte[] bytes() {
        for (MethodNode method : List.copyOf(type.methods)) {
            SortedMap<Integer, MethodNode> own = new TreeMap<>(mutants);
            own.values().removeIf(mutant -> !mutant.name.equals(method.name) || !mutant.desc.equals(method.desc));
            watchLoops(method);
            if (!own.isEmpty()) {
                dispatch(method, own);
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private void dispatch(MethodNode method, SortedMap<Integer, MethodNode> own) {
        LookupSwitchInsnNode choice = new LookupSwitchInsnNode(new LabelNode(), null, null);
        InsnList head = new InsnList();
        head.add(askSwitch());
        head.add(choice);
        own.forEach((number, mutant) -> {
            LabelNode start = new LabelNode();
            choice.keys.add(number);
            choice.labels.add(start);
            head.add(entry(method, start));
            watchLoops(mutant);
            // Only a constructor may set final fields. Other bodies go apart, as a method's size is bounded.
            if (method.name.equals("<init>")) {
                head.add(mutant.instructions);
                method.tryCatchBlocks.addAll(mutant.tryCatchBlocks);
            } else {
                head.add(callOf(adopt(mutant, number)));
            }
        });
        head.add(entry(method, choice.dflt));
        method.instructions.insert(head);
    }

    private MethodNode adopt(MethodNode mutant, int number) {
        mutant.name += "$mutant" + number;
        mutant.access = mutant.access & ACC_STATIC | ACC_PRIVATE | ACC_SYNTHETIC;
        mutant.visibleAnnotations = null;
        type.methods.add(mutant);
        return mutant;
    }

    private InsnList callOf(MethodNode method) {
        InsnList call = new InsnList();
        boolean isStatic = (method.access & ACC_STATIC) != 0;
        int slot = 0;
        if (!isStatic) {
            call.add(new VarInsnNode(ALOAD, slot++));
        }
        for (Type argument : Type.getArgumentTypes(method.desc)) {
            call.add(new VarInsnNode(argument.getOpcode(ILOAD), slot));
            slot += argument.getSize();
        }
        boolean inInterface = (type.access & ACC_INTERFACE) != 0;
        call.add(new MethodInsnNode(
                isStatic ? INVOKESTATIC : INVOKESPECIAL, type.name, method.name, method.desc, inInterface));
        call.add(new InsnNode(Type.getReturnType(method.desc).getOpcode(IRETURN)));
        return call;
    }

    /** A place to jump to with the locals that the method starts with. */
    private InsnList entry(MethodNode method, LabelNode label) {
        List<Object> locals = new ArrayList<>();
        if ((method.access & ACC_STATIC) == 0) {
            locals.add(method.name.equals("<init>") ? UNINITIALIZED_THIS : type.name);
        }
        for (Type argument : Type.getArgumentTypes(method.desc)) {
            locals.add(
                    switch (argument.getSort()) {
                        case Type.OBJECT, Type.ARRAY -> argument.getInternalName();
                        case Type.LONG -> LONG;
                        case Type.DOUBLE -> DOUBLE;
                        case Type.FLOAT -> FLOAT;
                        default -> INTEGER;
                    });
        }
        InsnList entry = new InsnList();
        entry.add(label);
        entry.add(new FrameNode(F_NEW, locals.size(), locals.toArray(), 0, new Object[0]));
        // The body may start with a frame of its own, and two cannot share an offset.
        entry.add(new InsnNode(NOP));
        return entry;
    }

    private static void watchLoops(MethodNode method) {
        Set<AbstractInsnNode> passed = new HashSet<>();
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            passed.add(instruction);
            if (instruction instanceof JumpInsnNode jump && passed.contains(jump.label)) {
                method.instructions.insertBefore(jump, askSwitch());
                method.instructions.insertBefore(jump, new InsnNode(POP));
            }
        }
    }

    private static MethodInsnNode askSwitch() {
        return new MethodInsnNode(INVOKESTATIC, Type.getInternalName(Switch.class), "mutant", "()I");
    }

    private static ClassNode read(byte[] bytes) {
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, ClassReader.EXPAND_FRAMES);
        return type;
    }
}
