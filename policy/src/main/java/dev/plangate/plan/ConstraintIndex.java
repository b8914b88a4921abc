package dev.plangate.plan;

import dev.plangate.contract.ArgumentPath;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The constraints of many steps or grants, by their positions, so that a call is not held against each. It permits
 * nothing: whatever it does not rule out is still checked. Thread-safe.
 */
public final class ConstraintIndex {
    private final List<ArgumentConstraints> owners;
    private final Map<ArgumentPath, ArgumentIndex> byArgument = new HashMap<>();
    private final BitSet constrained = new BitSet();

    public ConstraintIndex(List<ArgumentConstraints> owners) {
        this.owners = List.copyOf(owners);
        for (int position = 0; position < owners.size(); position++) {
            for (NamedArgument named : owners.get(position).named()) {
                byArgument.computeIfAbsent(named.path(), ArgumentIndex::new).add(position, named);
                constrained.set(position);
            }
        }
    }

    public boolean isEmpty() {
        return constrained.isEmpty();
    }

    /** Whether {@link #hold} may block on the disk. */
    public boolean touchesDisk(PathContext paths) {
        return paths.local() && byArgument.values().stream().anyMatch(ArgumentIndex::hasFolders);
    }

    /** On a local server any folder may be a link, so with {@code under} every grant is checked, and at once. */
    public Trial hold(Call call) {
        Trial trial = new Trial(new CallValues(call));
        if (touchesDisk(call.paths())) {
            constrained.stream().forEach(trial::broken);
        }
        return trial;
    }

    /** Clears from {@code positions} those that the call is sure to break. */
    void ruleOut(BitSet positions, CallValues call) {
        for (ArgumentIndex index : byArgument.values()) {
            positions.andNot(index.ruledOut(positions, call));
        }
    }

    /** One call against grants' constraints. Each grant is checked when it is first asked about. */
    public final class Trial {
        private final CallValues call;
        private final Map<Integer, List<Violation>> broken = new HashMap<>();

        private Trial(CallValues call) {
            this.call = call;
        }

        /** Clears from {@code positions} exactly those that the call breaks. */
        public void keepUnbroken(BitSet positions) {
            ruleOut(positions, call);
            for (int at = positions.nextSetBit(0); at >= 0; at = positions.nextSetBit(at + 1)) {
                if (constrained.get(at) && !broken(at).isEmpty()) {
                    positions.clear(at);
                }
            }
        }

        /** As {@link ArgumentConstraints#violations} gives them. */
        public List<Reason> violations(int position) {
            return ArgumentConstraints.asGrantsReasons(broken(position));
        }

        /** How many {@link #violations} there are at each position, at a fraction of their cost. */
        public int[] countViolations() {
            int[] counts = new int[owners.size()];
            if (touchesDisk(call.call().paths())) {
                broken.forEach((position, known) -> counts[position] = known.size());
            } else {
                byArgument.values().forEach(index -> index.countBroken(constrained, call, counts));
            }
            return counts;
        }

        private List<Violation> broken(int position) {
            return broken.computeIfAbsent(position, at -> owners.get(at).brokenBy(call));
        }
    }
}
