package dev.plangate.gate;

import dev.plangate.decision.ReasonCode;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.OverloadedException;
import dev.plangate.protocol.JsonShape;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Bounds the memory of parsed arguments while their calls are judged. {@code limits.buffered_bytes} counts only their
 * text, and a tree of many small values is up to fifty times that.
 */
final class ArgumentTrees {
    private static final int UNCOUNTED_BYTES = 2 << 10;

    // Bytes of heap, as Jackson takes them.
    private static final long FOR_AN_OBJECT = 160;
    private static final long FOR_A_MEMBER = 48;
    private static final long FOR_A_VALUE = 48;
    private static final long SCRATCH_FOR_A_BYTE = 3;

    private final long forEachAgent;
    private final BufferBudget budget;

    /** A quarter of the heap, and always enough for the largest request if that is mostly text. */
    ArgumentTrees(long heapBytes, long largestRequest) {
        long total = Math.max(heapBytes / 4, 6 * largestRequest);
        this.forEachAgent = total - total / 4;
        this.budget = BufferBudget.apart(total, forEachAgent, "judging arguments");
    }

    /**
     * Throws a {@link Refusal} for arguments that could never fit, and {@link OverloadedException} for those that do
     * not now. {@code holder} may be given a lease, to close when it lets go of the tree.
     */
    JsonNode parse(String agent, RawObject params, Consumer<BufferBudget.Lease> holder) {
        if (!(Arguments.of(params) instanceof RawJson text) || text.size() <= UNCOUNTED_BYTES) {
            return Arguments.parse(params);
        }
        JsonShape shape = JsonShape.of(text);
        long tree = text.size()
                + FOR_AN_OBJECT * shape.objects()
                + FOR_A_MEMBER * shape.members()
                + FOR_A_VALUE * shape.values();
        long scratch = SCRATCH_FOR_A_BYTE * text.size();
        if (tree + scratch > forEachAgent) {
            throw Refusal.deny(ReasonCode.LIMIT_EXCEEDED.because("Judging the arguments' " + shape.values()
                    + " values would take " + (tree + scratch) + " bytes of memory, and the limit is " + forEachAgent
                    + ". Send fewer at once, or ask the operator for a larger heap."));
        }
        BufferBudget.Lease kept = budget.forRequestOf(agent);
        holder.accept(kept);
        kept.growTo(tree);
        try (BufferBudget.Lease whileParsing = budget.forRequestOf(agent)) {
            whileParsing.growTo(scratch);
            return Arguments.parse(params);
        }
    }
}
