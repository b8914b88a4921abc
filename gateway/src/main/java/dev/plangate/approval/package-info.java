/** Holds calls while a person is asked, and keeps the answers. */
@NullMarked
package dev.plangate.approval;

import org.jspecify.annotations.NullMarked;
