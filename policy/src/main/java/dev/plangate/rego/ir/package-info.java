/**
 * Runs the plans that {@code opa build -t plan} writes. Start at {@code CompiledPolicy}: {@code ProgramReader} reduces
 * a plan to a few kinds of {@code Instruction}, and {@code ClassEmitter} compiles those to bytecode that calls
 * {@code Evaluation}.
 */
@NullMarked
package dev.plangate.rego.ir;

import org.jspecify.annotations.NullMarked;
