package dev.plangate.card;

import dev.plangate.document.Plurals;
import dev.plangate.document.WireNames;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The card for a terminal. Outside text is quoted and stays on its line, so it cannot forge a line of the card. */
public final class CardText {
    private final StringBuilder out = new StringBuilder();

    private CardText() {}

    public static String render(Card card) {
        return new CardText().write(card);
    }

    private String write(Card card) {
        String wish = card.amendment() ? " asks to add to its approved plans." : " asks to carry out a task.";
        line(0, Sentence.of("The agent ").name(card.agent()).words(wish));
        if (card.goal() != null) {
            line(0, Sentence.of("In its own words, which nothing checks: ").value(card.goal()));
        }
        heading("Steps");
        card.steps().forEach(this::step);
        if (!card.feasible()) {
            return out.append("\nThis plan is infeasible and cannot be approved. Nothing has run.\n")
                    .toString();
        }
        heading(card.amendment() ? "This task will also" : "This task will");
        card.lines().forEach(this::permission);
        section("It cannot", card.cannot());
        notes("Left open", card.open());
        notes("Will still ask", card.asks());
        notes("Why a person is needed", card.reasons());
        out.append('\n');
        line(0, card.ends());
        return out.toString();
    }

    private void step(CardStep step) {
        Sentence line = Sentence.of(step.number() + ". [" + step.label() + "] ");
        if (step.server() != null && !step.tools().isEmpty()) {
            line = line.names(step.tools()).words(" on ").name(step.server()).words(", ");
        } else {
            line = line.words("A step with no tool, ");
        }
        if (!step.after().isEmpty()) {
            String earlier = step.after().stream().map(String::valueOf).collect(Collectors.joining(", "));
            line = line.words((step.after().size() == 1 ? "after step " : "after steps ") + earlier + ", ");
        }
        line = line.words("which the agent calls ").value(step.id());
        line(2, step.title() == null ? line : line.words(": ").value(step.title()));
        if (step.need() != null) {
            line(7, Sentence.of("The agent says that it needs: ").value(step.need()));
        }
        step.causes().forEach(cause -> line(7, cause));
        if (step.search() != null) {
            SearchText.of(step.search()).forEach(sentence -> line(7, sentence));
        }
    }

    private void permission(Permission permission) {
        line(2, Sentence.of("- ").then(permission.sentence()));
        permission.details().forEach(detail -> line(6, detail));
        Sentence small = Sentence.of(
                        "Step " + permission.step() + ", " + WireNames.of(permission.risk()) + " risk, with ")
                .names(permission.tools());
        line(
                6,
                (permission.scopes().isEmpty() ? small : small.words(", scope ").names(permission.scopes()))
                        .words("."));
    }

    private void notes(String heading, List<Note> notes) {
        section(heading, notes.stream().map(Note::sentence).toList());
    }

    private void section(String heading, List<Sentence> sentences) {
        if (!sentences.isEmpty()) {
            heading(heading);
            sentences.forEach(sentence -> line(2, Sentence.of("- ").then(sentence)));
        }
    }

    private void heading(String heading) {
        out.append('\n').append(heading).append('\n');
    }

    private void line(int indent, Sentence sentence) {
        out.append(" ".repeat(indent)).append(sentence.text()).append('\n');
    }

    /** Such as "1 hour 30 minutes". */
    static String spoken(Duration life) {
        long[] counts = {life.toHours(), life.toMinutesPart(), life.toSecondsPart()};
        List<String> units = List.of("hour", "minute", "second");
        return IntStream.range(0, counts.length)
                .filter(i -> counts[i] > 0)
                .mapToObj(i -> Plurals.counted(counts[i], units.get(i)))
                .collect(Collectors.joining(" "));
    }
}
