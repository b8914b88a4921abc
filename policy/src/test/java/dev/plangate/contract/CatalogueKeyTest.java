package dev.plangate.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.WireNames;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scores contracts against the model-labelled key, and prints the figures and each miss. */
class CatalogueKeyTest {
    private final List<String> takenForReads = new ArrayList<>();
    private final List<String> wrongTiers = new ArrayList<>();
    private final List<String> wrongActions = new ArrayList<>();
    private final List<String> missed = new ArrayList<>();
    private final List<String> invented = new ArrayList<>();
    private int tools;
    private int actions;
    private int labelled;
    private int found;

    @ParameterizedTest(name = "shipped contracts: {0}")
    @ValueSource(booleans = {false, true})
    void contractsAgreeWithTheKey(boolean shipped) throws IOException {
        Map<String, Contract> contracts = new HashMap<>();
        for (String line : key()) {
            if (line.startsWith("[")) {
                List<ToolDefinition> offered = Catalogues.of(line.substring(1, line.length() - 1));
                Contracts all = Contracts.forServer("s", DeclaredContracts.NONE, offered);
                offered.forEach(tool -> contracts.put(
                        tool.name(),
                        shipped
                                ? all.of(tool)
                                : Contracts.forServer("s", DeclaredContracts.NONE, List.of())
                                        .of(tool)));
            } else {
                List<String> words = List.of(line.split(" ", -1));
                for (String name : words.get(0).split(",", -1)) {
                    score(name, Objects.requireNonNull(contracts.get(name)), words.subList(1, words.size()));
                }
            }
        }
        System.out.printf(
                "shipped %s: tiers %d/%d, actions %d/%d, targets %d/%d, false %d/%d%n%s%n%s%nmissed %s%nfalse %s%n",
                shipped,
                tools - wrongTiers.size(),
                tools,
                actions - wrongActions.size(),
                actions,
                labelled - missed.size(),
                labelled,
                invented.size(),
                found,
                wrongTiers,
                wrongActions,
                missed,
                invented);
        assertThat(tools).isEqualTo(381);
        assertThat(takenForReads).isEmpty();
        assertThat(wrongTiers).hasSizeLessThanOrEqualTo(tools / 20);
        assertThat(wrongActions).hasSizeLessThanOrEqualTo(actions / 20);
        assertThat(missed).hasSizeLessThanOrEqualTo(labelled / 20);
        assertThat(invented).hasSizeLessThan(found / 20);
    }

    private void score(String tool, Contract contract, List<String> labels) {
        tools++;
        compare(tool, labels.get(0), contract.consequence(), wrongTiers);
        Map<String, String> targets = new HashMap<>();
        for (String label : labels.subList(1, labels.size())) {
            if (label.endsWith("}")) {
                scoreActions(tool, contract, label);
            } else {
                String[] parts = label.split(":", -1);
                targets.put(parts[0], parts.length == 1 ? "resource" : parts[1]);
            }
        }
        labelled += targets.size();
        contract.roles().forEach((argument, role) -> {
            if (role.isTarget() || role == Role.COMMAND) {
                found++;
                if (!targets.remove(argument.toString(), WireNames.of(role))) {
                    invented.add(tool + " " + argument + ":" + WireNames.of(role));
                }
            }
        });
        targets.forEach((argument, role) -> missed.add(tool + " " + argument + ":" + role));
    }

    private void scoreActions(String tool, Contract contract, String label) {
        String argument = label.substring(0, label.indexOf('{'));
        for (String group :
                label.substring(argument.length() + 1, label.length() - 1).split(",", -1)) {
            String[] parts = group.split("[=|]", -1);
            for (int i = 1; i < parts.length; i++) {
                actions++;
                Consequence mildest = contract.tiers()
                        .within(Map.of(argument, List.of(parts[i])))
                        .iterator()
                        .next();
                compare(tool + " " + parts[i], parts[0], mildest, wrongActions);
            }
        }
    }

    private void compare(String what, String label, Consequence given, List<String> wrong) {
        Consequence expected = WireNames.parse(Consequence.class, label).orElseThrow();
        if (given != expected) {
            wrong.add(what + " is " + label + ", not " + WireNames.of(given));
        }
        if (expected.isMutating() && !given.isMutating()) {
            takenForReads.add(what);
        }
    }

    private static List<String> key() throws IOException {
        try (InputStream in = Objects.requireNonNull(CatalogueKeyTest.class.getResourceAsStream("catalogue-key.txt"))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        }
    }
}
