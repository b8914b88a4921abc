package dev.plangate.rego.ir;

import java.util.List;

/** An entrypoint, rule or function. Its first two parameters are the input and the data. */
record Routine(List<Integer> parameters, List<Instruction> body, boolean memoised) {}
