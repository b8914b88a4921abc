/**
 * Models, split by what each may know. A role's class takes only its own input type and is the only way to a model:
 * prompts and the library's types do not leave this package. {@link Models} gives out the roles, and {@link Inquiry}
 * shows one question's path.
 */
@NullMarked
package dev.plangate.model;

import org.jspecify.annotations.NullMarked;
