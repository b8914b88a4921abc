package dev.plangate.rego.ir;

import dev.plangate.rego.ir.Instruction.Call;
import dev.plangate.rego.ir.Instruction.Copy;
import dev.plangate.rego.ir.Instruction.Local;
import dev.plangate.rego.ir.Instruction.Operand;
import dev.plangate.rego.ir.Instruction.Outlined;
import dev.plangate.rego.ir.Instruction.Return;
import dev.plangate.rego.ir.Instruction.Scan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds which locals instructions use. */
final class Locals {
    private Locals() {}

    /** Adds those that this instruction itself reads. */
    static void read(Instruction instruction, Set<Integer> found) {
        if (instruction instanceof Call call) {
            for (Operand operand : call.operands()) {
                add(operand, found);
            }
        } else if (instruction instanceof Copy copy) {
            add(copy.source(), found);
        } else if (instruction instanceof Scan scan) {
            found.add(scan.source());
        } else if (instruction instanceof Return exit) {
            found.add(exit.source());
        }
    }

    /** Those that one method reads or writes. */
    static Set<Integer> usedBy(List<Instruction> method) {
        Set<Integer> found = new TreeSet<>();
        Instruction.visit(method, false, instruction -> {
            read(instruction, found);
            if (instruction instanceof Call call) {
                found.add(call.target());
            } else if (instruction instanceof Copy copy) {
                found.add(copy.target());
            } else if (instruction instanceof Scan scan) {
                found.add(scan.key());
                found.add(scan.value());
            }
        });
        found.remove(Instruction.NO_LOCAL);
        return found;
    }

    /** Numbers, from 1, those that several of a routine's methods use. Empty when nothing is outlined. */
    static Map<Integer, Integer> sharedWithin(List<Instruction> routine, List<Integer> parameters) {
        Set<Integer> seen = usedBy(routine);
        seen.addAll(parameters);
        Map<Integer, Integer> shared = new HashMap<>();
        Instruction.visit(routine, true, instruction -> {
            if (instruction instanceof Outlined outlined) {
                for (int local : usedBy(outlined.body())) {
                    if (!seen.add(local)) {
                        shared.putIfAbsent(local, shared.size() + 1);
                    }
                }
            }
        });
        return shared;
    }

    private static void add(Operand operand, Set<Integer> found) {
        if (operand instanceof Local local) {
            found.add(local.number());
        }
    }
}
