package dev.plangate.plan;

import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Role;
import dev.plangate.facts.Call;
import dev.plangate.facts.Fact;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A call with its facts indexed by concrete name, shared by every constraint that judges it. */
final class CallValues {
    private final Call call;
    private final Map<String, List<Fact>> facts = new HashMap<>();

    CallValues(Call call) {
        this.call = call;
        for (Fact fact : call.facts().all()) {
            facts.computeIfAbsent(fact.argument(), name -> new ArrayList<>(1)).add(fact);
        }
    }

    Call call() {
        return call;
    }

    /** None for a value with no role; several when roles overlap. */
    List<Fact> facts(String name) {
        return facts.getOrDefault(name, List.of());
    }

    <F extends Fact> @Nullable F fact(String name, Class<F> type) {
        for (Fact fact : facts(name)) {
            if (type.isInstance(fact)) {
                return type.cast(fact);
            }
        }
        return null;
    }

    /** Whether no message may show this value, nor what it was compared with. */
    boolean isPayload(String name) {
        if (!facts(name).isEmpty()) {
            return false;
        }
        for (Map.Entry<ArgumentPath, Role> role : call.tool().contract().roles().entrySet()) {
            if (role.getValue() == Role.PAYLOAD && role.getKey().covers(name)) {
                return true;
            }
        }
        return false;
    }
}
