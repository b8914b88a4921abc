package dev.plangate.console;

import dev.plangate.document.Durations;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.grant.Budget;
import dev.plangate.identity.Person;
import dev.plangate.store.BudgetStore;
import dev.plangate.store.Freeze;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The API's routes for freezes and budgets. {@link Freezes} and {@link BudgetUse} decide who may do what. */
final class BoundsApi extends Feature {
    private final Freezes freezes;
    private final BudgetUse budgets;

    BoundsApi(ConsoleParts parts) {
        this.freezes = new Freezes(parts.configuration(), parts.store(), parts.clock());
        this.budgets = new BudgetUse(parts.configuration(), parts.store().budgets());
    }

    @Override
    void mount(Mounts on) {
        on.api(Audience.EVERY_PERSON)
                .get(
                        "/api/v1/freezes",
                        (person, request, id) -> CompletableFuture.completedFuture(Response.json(this::standing)))
                .post("/api/v1/freezes", (person, request, id) -> freeze(person, request))
                .post("/api/v1/freezes/lift", (person, request, id) -> lift(person, request))
                .get("/api/v1/budgets", (person, request, id) -> budgets(person));
    }

    private CompletableFuture<Response> freeze(Person person, Request request) {
        return body(request, "scope", "name", "reason")
                .thenCompose(body ->
                        freezes.freeze(person, target(body), body.get("reason").orNull(Field::text)))
                .thenApply(this::changed);
    }

    private CompletableFuture<Response> lift(Person person, Request request) {
        return body(request, "scope", "name")
                .thenCompose(body -> freezes.lift(person, target(body)))
                .thenApply(this::changed);
    }

    private CompletableFuture<Response> budgets(Person person) {
        return budgets.current(person).thenApply(all -> Response.json(() -> ApiJson.items(all, BoundsApi::describe)));
    }

    private Response changed(boolean changed) {
        return Response.json(() -> standing().put("changed", changed));
    }

    private ObjectNode standing() {
        ObjectNode json = Json.object();
        ArrayNode items = json.putArray("items");
        for (Freeze freeze : freezes.standing()) {
            ObjectNode item =
                    items.addObject().put("scope", WireNames.of(freeze.target().scope()));
            putIfAny(item, "name", freeze.target().name());
            putIfAny(item, "reason", freeze.reason());
            item.put("person", freeze.person()).put("since", freeze.since().toString());
        }
        return json;
    }

    private static ObjectNode describe(BudgetStore.Use use) {
        Budget budget = use.budget();
        ObjectNode json = Json.object().put("name", budget.name()).put("window", Durations.format(budget.window()));
        json.set("per", Json.array(budget.per().stream().map(WireNames::of).toList()));
        json.set("limits", quantities(budget.limits()));
        ArrayNode counters = json.put("counters_total", use.total()).putArray("counters");
        for (BudgetStore.Counter counter : use.counters()) {
            ObjectNode item = counters.addObject();
            putIfAny(item, "agent", counter.holder().agent());
            putIfAny(item, "group", counter.holder().group());
            putIfAny(item, "run", counter.holder().run());
            putIfAny(item, "tool", counter.holder().tool());
            item.put("next_return", counter.returns().toString()).set("used", quantities(counter.used()));
        }
        return json;
    }

    /** An amount is text, since most readers of JSON would round a number. */
    private static ObjectNode quantities(Map<Budget.Measure, BigDecimal> values) {
        ObjectNode json = Json.object();
        values.forEach((measure, value) -> {
            if (measure == Budget.Measure.AMOUNT) {
                json.put(WireNames.of(measure), value.toPlainString());
            } else {
                json.put(WireNames.of(measure), value.longValue());
            }
        });
        return json;
    }

    private static void putIfAny(ObjectNode json, String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            json.put(name, value);
        }
    }

    private static Freeze.Target target(Field body) {
        return Freezes.target(body.get("scope").text(), body.get("name").orNull(Field::text));
    }

    private static CompletableFuture<Field> body(Request request, String... keys) {
        String example = "{\"scope\": \"agent\", \"name\": \"...\"}";
        return request.body()
                .thenApply(body -> Field.root(JsonBody.parse(body, example)).allowOnly(keys));
    }
}
