/**
 * Models, split by what each may know. A role's class takes only its own input type and is the only way to a model:
 * prompts and the library's types do not leave this package. {@link Models} gives out the roles, and {@link Inquiry}
 * shows one question's path.
 *
 * <p>Each role's class takes only its own input type. The planner and executor take {@code VettedTool}, which can be
 * made only from an approved pin, and the triager's and screener's answer types have no room for prose. LangChain4j
 * builds and reads requests, which go over the gateway's own connections.
 */
@NullMarked
package dev.plangate.model;

import org.jspecify.annotations.NullMarked;
