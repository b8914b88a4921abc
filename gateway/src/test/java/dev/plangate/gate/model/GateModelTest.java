package dev.plangate.gate.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.ResourceLeakDetector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * Drives a whole gateway with random moves, and compares it with {@link Reference} after each. For a long run, set
 * {@code -Dplangate.model.episodes} and {@code -Dplangate.model.seed}.
 */
class GateModelTest {
    /** A run that never comes to one of these fails. Other weights or moves may need another default seed. */
    private static final List<String> MUST_REACH = """
            call: allow
            call: approve-once
            call: approve-for-session
            call: approval_denied
            call: argument_denied
            call: plan_required
            call: plan_invalid
            call: plan_tool
            call: plan_argument
            call: plan_order
            call: plan_exhausted
            call with a token: allow
            call with a token: plan_invalid
            call with a token: plan_tool
            call with a token: plan_argument
            call with a token: plan_order
            call with a token: plan_exhausted
            a step runs after another
            a counted step runs again
            a used-up step is passed over
            several plans cover a call
            a fixed delete runs unasked
            a step ends with TOOL_ERROR
            a step ends with RPC_ERROR
            a step ends with STALL
            proposal joined
            answer approve to a plan that is denied
            a plan is approved
            a plan is expired
            a plan is revoked
            asks [UNPLANNED]
            asks [DELETES]
            asks [DELETES] under a plan
            asks [REPEATS] under a plan
            approval joined
            pending
            answer session: 400
            answer once: 409
            denied beside a session approval: approval_denied
            two held calls race for one once
            held, then once: approve-once
            held, then session: approve-for-session
            held, then deny: approval_denied
            held, then cancelled
            held, then the host hangs up
            held, then the hold ends: asks
            held, then nobody answers: approval_expired
            held, then a freeze: frozen
            held, then its run ends
            held, then a restart
            REVOKE_PLAN, TOKEN: plan_invalid
            REVOKE_PLAN, KEPT_PLAN: asks
            REVOKE_SESSION_APPROVAL, SESSION_APPROVAL: asks
            FREEZE, KEPT_ONCE: frozen
            FREEZE, TOKEN: frozen
            MINUTES_PASS, KEPT_ONCE: approve-once
            IDLE, KEPT_ONCE: asks
            IDLE, SESSION_APPROVAL: asks
            BUSY_DAY, SESSION_APPROVAL: asks
            BUSY_DAY, TOKEN: plan_invalid
            BUSY_DAY, KEPT_PLAN: asks
            END_SESSION, SESSION_APPROVAL: asks
            END_SESSION, KEPT_PLAN: allow
            END_RUN, KEPT_ONCE: asks
            END_RUN, KEPT_PLAN: asks
            END_RUN, SESSION_APPROVAL: asks
            END_RUN, TOKEN: allow
            RESTART, KEPT_ONCE: approve-once
            RESTART, KEPT_DENIAL: approval_denied
            RESTART, SESSION_APPROVAL: approve-for-session
            RESTART, KEPT_PLAN: allow
            RESTART, TOKEN: allow
            RESTART, USED_UP_STEP: plan_exhausted
            RESTART, UNANSWERED_CALL: asks
            """.lines().toList();

    private final Map<String, Integer> reached = new TreeMap<>();
    private Rig rig;
    private int episodes;

    /** A failure is not shrunk, since it may have left the shared gateway in any state. It tells its whole episode. */
    @Property(
            shrinking = ShrinkingMode.OFF,
            edgeCases = EdgeCasesMode.NONE,
            afterFailure = AfterFailureMode.RANDOM_SEED)
    @AddLifecycleHook(WithOneGateway.class)
    void theGatewayAgreesWithTheReference(@ForAll("moves") List<Move> moves) {
        new Episode(rig, episodes++, what -> reached.merge(what, 1, Integer::sum)).play(moves);
    }

    @Provide
    Arbitrary<List<Move>> moves() {
        return Arbitraries.randomValue(random -> {
            List<Move.Kind> deck = new ArrayList<>(Move.deck());
            Collections.shuffle(deck, random);
            return deck.stream().map(kind -> new Move(kind, random.nextLong())).toList();
        });
    }

    static final class WithOneGateway implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
                throws IOException {
            context.attributes().setSeed(System.getProperty("plangate.model.seed", "1"));
            context.attributes().setTries(Integer.getInteger("plangate.model.episodes", 1));
            GateModelTest test = (GateModelTest) context.testInstance();
            // Tracing every buffer is slow, and other tests do it.
            ResourceLeakDetector.Level tracing = ResourceLeakDetector.getLevel();
            ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.SIMPLE);
            try (Rig rig = new Rig()) {
                test.rig = rig;
                PropertyExecutionResult result = property.execute();
                if (result.status() == PropertyExecutionResult.Status.SUCCESSFUL) {
                    rig.checkAuditLog();
                    if (System.getProperty("plangate.model.episodes") != null) {
                        test.reached.forEach((what, times) -> System.out.printf("%7d  %s%n", times, what));
                    }
                    assertThat(MUST_REACH.stream().filter(what -> !test.reached.containsKey(what)))
                            .as("never reached")
                            .isEmpty();
                }
                return result;
            } finally {
                ResourceLeakDetector.setLevel(tracing);
            }
        }
    }
}
