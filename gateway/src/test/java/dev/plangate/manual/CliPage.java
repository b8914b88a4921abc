package dev.plangate.manual;

import dev.plangate.cli.Main;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Renders the reference of commands from picocli's model. */
final class CliPage {
    /** The options of commands that act as a person are listed once, and known by this one. */
    private static final String PERSON_OPTION = "--certificate-key";

    private static final List<String> PERSON_OPTIONS = List.of("--url", "--ca", "--certificate", PERSON_OPTION);

    private CliPage() {}

    static String render() {
        CommandSpec root = Main.everyCommand().getCommandSpec();
        Map<String, ArgSpec> personOptions = new LinkedHashMap<>();
        StringBuilder commands = new StringBuilder();
        root.subcommands().values().forEach(command -> describe(command, commands, personOptions));
        return "## Every command\n" + table(root.args()) + "\n## As a person\n\n"
                + "A command that is marked so reads a person's key from `PLANGATE_KEY`, and needs a running gateway.\n"
                + table(List.copyOf(personOptions.values())) + commands;
    }

    private static void describe(CommandLine command, StringBuilder page, Map<String, ArgSpec> personOptions) {
        CommandSpec spec = command.getCommandSpec();
        String name = spec.qualifiedName().substring("plangate ".length());
        boolean asPerson = spec.findOption(PERSON_OPTION) != null;
        List<ArgSpec> own = new ArrayList<>();
        for (ArgSpec argument : spec.args()) {
            if (asPerson && argument instanceof OptionSpec option && PERSON_OPTIONS.contains(option.longestName())) {
                personOptions.putIfAbsent(option.longestName(), option);
            } else if (!argument.hidden() && !argument.inherited()) {
                own.add(argument);
            }
        }
        String positionals = spec.positionalParameters().stream()
                .map(argument -> " " + label(argument))
                .collect(Collectors.joining());
        page.append(name.contains(" ") ? "\n### " : "\n## ").append(name).append("\n\n");
        if (!positionals.isEmpty()) {
            page.append("`plangate ").append(name).append(positionals).append("`: ");
        }
        page.append(prose(spec.usageMessage().description()))
                .append(asPerson ? " Acts [as a person](#as-a-person)." : "")
                .append('\n');
        if (spec.usageMessage().footer().length > 0) {
            page.append('\n').append(prose(spec.usageMessage().footer())).append('\n');
        }
        page.append(table(own));
        spec.subcommands().values().forEach(subcommand -> describe(subcommand, page, personOptions));
    }

    private static String table(List<ArgSpec> arguments) {
        return arguments.isEmpty()
                ? ""
                : arguments.stream()
                        // Reflection gives annotated methods in no fixed order.
                        .sorted(Comparator.comparing(
                                argument -> argument instanceof OptionSpec option ? option.longestName() : ""))
                        .map(argument -> "| `%s` | %s%s |\n"
                                .formatted(
                                        Manual.cell(label(argument)),
                                        argument.isOption() && argument.required() ? "Required. " : "",
                                        Manual.cell(prose(argument.description()))))
                        .collect(Collectors.joining("", "\n| Argument | Meaning |\n|---|---|\n", ""));
    }

    private static String label(ArgSpec argument) {
        String repeats = argument.isMultiValue() ? "..." : "";
        if (argument instanceof OptionSpec option) {
            return String.join(", ", option.names())
                    + (option.arity().max() == 0 ? "" : " " + option.paramLabel() + repeats);
        }
        return argument.required() ? argument.paramLabel() + repeats : "[" + argument.paramLabel() + repeats + "]";
    }

    private static String prose(String[] lines) {
        return String.join(" ", lines)
                .replace("%n", " ")
                .replace("*", "\\*")
                .replaceAll("\\s+", " ")
                .strip();
    }
}
