package dev.plangate.approval;

import dev.plangate.store.RunRef;
import org.jspecify.annotations.Nullable;

/**
 * Something has begun to wait for a person, at {@code CONSOLE/approvals/ID}. It holds no outside prose.
 *
 * @param run null for a tool
 */
public record Arrival(String id, ItemKind kind, @Nullable RunRef run) {}
