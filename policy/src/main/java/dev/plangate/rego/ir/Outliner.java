package dev.plangate.rego.ir;

import dev.plangate.rego.ir.Instruction.Block;
import dev.plangate.rego.ir.Instruction.Call;
import dev.plangate.rego.ir.Instruction.Outlined;
import dev.plangate.rego.ir.Instruction.Scan;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits long routines into methods. The JVM refuses a method of 64 KiB, never compiles one of 8,000 bytes, and stops
 * inlining into one well before that.
 */
final class Outliner {
    /** In units of roughly ten bytes of bytecode. */
    static final int METHOD_SIZE = 250;

    private final int limit;

    Outliner(int limit) {
        this.limit = limit;
    }

    /** The same behaviour, in instructions that fit one method. */
    List<Instruction> fit(List<Instruction> body) {
        if (size(body) <= limit) {
            return body;
        }
        List<Instruction> fitted = new ArrayList<>();
        for (Instruction instruction : body) {
            if (instruction instanceof Block block) {
                fitted.add(new Block(block.end(), fit(block.body())));
            } else {
                fitted.add(instruction instanceof Scan scan ? scan.withBody(fit(scan.body())) : instruction);
            }
        }
        while (size(fitted) > limit) {
            fitted = outlineRuns(fitted);
        }
        return fitted;
    }

    static boolean isSplit(List<Instruction> body) {
        List<Instruction> all = new ArrayList<>();
        Instruction.visit(body, false, all::add);
        return all.stream().anyMatch(Outlined.class::isInstance);
    }

    private List<Instruction> outlineRuns(List<Instruction> body) {
        List<Instruction> calls = new ArrayList<>();
        int start = 0;
        int size = 0;
        for (int i = 0; i < body.size(); i++) {
            int own = size(body.get(i));
            if (i > start && size + own > limit) {
                calls.add(new Outlined(body.subList(start, i)));
                start = i;
                size = 0;
            }
            size += own;
        }
        calls.add(new Outlined(body.subList(start, body.size())));
        return calls;
    }

    private static int size(List<Instruction> body) {
        int size = 0;
        for (Instruction instruction : body) {
            size += size(instruction);
        }
        return size;
    }

    private static int size(Instruction instruction) {
        if (instruction instanceof Block block) {
            return size(block.body());
        }
        if (instruction instanceof Scan scan) {
            return 7 + size(scan.body());
        }
        if (instruction instanceof Call call) {
            return 1 + call.operands().size();
        }
        return instruction instanceof Outlined ? 4 : 1;
    }
}
