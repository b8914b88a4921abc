package dev.plangate.card;

import dev.plangate.document.CanonicalJson;
import dev.plangate.document.Durations;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.plan.PlanDraft;
import dev.plangate.plan.PlanLimits;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a person is shown of a proposal, with the steps that approving it signs. Immutable.
 *
 * @param goal the agent's words
 * @param will "This task will", gravest first
 * @param cannot "It cannot"
 * @param open what is left open
 * @param asks what will still ask
 * @param whyPerson why a person is needed; empty when none is
 */
public record Card(
        String agent,
        @Nullable String goal,
        List<CardStep> steps,
        List<Permission> will,
        List<Sentence> cannot,
        List<Note> open,
        List<Note> asks,
        List<Note> whyPerson,
        long lifeSeconds,
        Beyond beyond) {

    public Card {
        steps = List.copyOf(steps);
        will = List.copyOf(will);
        cannot = List.copyOf(cannot);
        open = List.copyOf(open);
        asks = List.copyOf(asks);
        whyPerson = List.copyOf(whyPerson);
    }

    /** Reads what {@link #toJson()} wrote. */
    public static Card fromJson(JsonNode json) {
        return CardJson.read(json);
    }

    public ObjectNode toJson() {
        return CardJson.write(this);
    }

    /** Of all that is shown and all that is signed. */
    public String digest() {
        return CanonicalJson.digest(toJson());
    }

    /** {@link #will()} as people are shown it: what reads alike is one line, and a count that lines share says so. */
    public List<Permission> lines() {
        return Lines.of(will);
    }

    /** {@link #whyPerson()} as people are shown it. A step that changes something is reason enough, and the rest would bury it. */
    public List<Note> reasons() {
        Set<Integer> changing = will.stream()
                .filter(permission -> permission.consequence().isMutating())
                .map(Permission::step)
                .collect(Collectors.toSet());
        List<Note> gravest = whyPerson.stream()
                .filter(note -> note.step() != null && changing.contains(note.step()))
                .toList();
        return Reasons.merged(gravest.isEmpty() ? whyPerson : gravest);
    }

    public boolean feasible() {
        return steps.stream().noneMatch(step -> step.state() == CardStep.State.IMPOSSIBLE);
    }

    /** Whether approving it attaches a server. */
    public boolean attaches() {
        return steps.stream().anyMatch(CardStep::attaches);
    }

    public boolean needsPerson() {
        return !feasible() || !whyPerson.isEmpty();
    }

    /** It adds to the run's live plans, and shows only what it adds. */
    public boolean amendment() {
        return beyond.livePlans();
    }

    /** Counted from the approval. */
    public Duration life() {
        return Duration.ofSeconds(lifeSeconds);
    }

    public Sentence ends() {
        return Sentence.of("It ends " + CardText.spoken(life()) + " after it is approved, or sooner if it is revoked.");
    }

    /** Whoever approves must match a selector of each list. An empty list is the default of a grant's approvers. */
    public List<List<String>> approvers() {
        return steps.stream()
                .flatMap(step -> step.approvers().stream())
                .distinct()
                .toList();
    }

    /** For the agent: each impossible step with its causes, one to a line. Empty when the plan is feasible. */
    public String obstacles() {
        return causesOf(step -> step.state() == CardStep.State.IMPOSSIBLE, "is impossible");
    }

    /** For the agent: the tools that ready steps have lost, and why, one step to a line. Empty when none has. */
    public String losses() {
        return causesOf(
                step -> step.state() == CardStep.State.READY && !step.causes().isEmpty(),
                "has less than you asked for");
    }

    private String causesOf(Predicate<CardStep> which, String fate) {
        return steps.stream()
                .filter(which)
                .map(step -> "Step " + step.number() + " (" + SafeText.quote(step.id()) + ") " + fate + ". "
                        + step.causes().stream().map(Sentence::text).collect(Collectors.joining(" ")))
                .collect(Collectors.joining("\n"));
    }

    /** Throws {@link EditRefusedException} for an edit that would widen the plan or leave nothing of it. */
    public Card edit(Edits edits) {
        return new Editor(this, edits).edited();
    }

    /** With the values marked that were seen in untrusted text. The test is given a server and a value. */
    public Card marking(BiPredicate<String, String> untrusted) {
        List<Permission> marked = will.stream()
                .map(permission -> permission.with(
                        permission.limit(),
                        sentence -> sentence.marking(value -> untrusted.test(permission.server(), value))))
                .toList();
        return new Card(agent, goal, steps, marked, cannot, open, asks, whyPerson, lifeSeconds, beyond);
    }

    /** Keeps only what concerns the steps that are ready, puts the gravest first, and words the guarantees. */
    public Card settled() {
        Set<Integer> ready = steps.stream()
                .filter(step -> step.state() == CardStep.State.READY)
                .map(CardStep::number)
                .collect(Collectors.toSet());
        List<Permission> kept = will.stream()
                .filter(permission -> ready.contains(permission.step()))
                .sorted(Permission.GRAVEST_FIRST)
                .toList();
        UnaryOperator<List<Note>> current = notes -> notes.stream()
                .filter(note -> note.step() == null || ready.contains(note.step()))
                .distinct()
                .toList();
        return new Card(
                agent,
                goal,
                steps,
                kept,
                Guarantees.of(kept, beyond),
                current.apply(open),
                current.apply(asks),
                current.apply(whyPerson),
                lifeSeconds,
                beyond);
    }

    /**
     * What approving this card signs. Throws {@link IllegalStateException} unless every step that is left is ready,
     * and {@link InvalidFieldException} if the limits have been lowered below the plan since it was assessed.
     */
    public PlanDraft draft(PlanLimits limits) {
        ObjectNode plan = Json.object().put("goal", goal).put("expires_in", Durations.format(life()));
        ArrayNode signed = plan.putArray("steps");
        for (CardStep step : steps) {
            if (step.state() == CardStep.State.IMPOSSIBLE || step.state() == CardStep.State.NEEDS_TOOL) {
                throw new IllegalStateException("step " + step.number() + " is not ready, so nothing can be signed");
            }
            Optional.ofNullable(step.signed()).ifPresent(signed::add);
        }
        return PlanDraft.read(Field.root(plan), limits);
    }
}
