package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.UnreadableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallFoldersTest {
    private static final List<String> NAMES = List.of("a", "a", "b", "b", "c", "..", ".", "\u00e9", "n".repeat(300));

    private final Random random = new Random(Long.getLong("plangate.seed", 1));

    @Test
    void aFolderHasTheSpellingsThatAWalkOfItsOwnFinds(@TempDir Path temporary) throws IOException {
        int linked = 0;
        int plain = 0;
        for (int tree = 0; tree < 30; tree++) {
            Path base = Files.createDirectory(temporary.toRealPath().resolve("tree" + tree));
            fill(base, base, 3);
            for (String root : List.of(base.toString(), base + "/a", base + "/" + somePath())) {
                PathContext context = new PathContext(root, true, null);
                CallFolders folders = new CallFolders(context);
                for (int i = 0; i < 20; i++) {
                    String folder = (random.nextBoolean() ? base + "/" : "") + somePath();
                    List<String> walked = outcome(() -> PathReader.spellings(folder, context));

                    assertThat(outcome(() -> folders.spellings(folder)))
                            .as("%s from %s", folder, root)
                            .isEqualTo(walked);
                    linked += walked.size() > 1 ? 1 : 0;
                    plain += walked.size() == 1 ? 1 : 0;
                }
            }
        }
        assertThat(linked).isGreaterThan(100);
        assertThat(plain).isGreaterThan(100);
    }

    @Test
    void aLinkCountsFromTheNextCallOn(@TempDir Path temporary) throws IOException {
        Path base = temporary.toRealPath();
        Tool tool = Cases.tool("t", "{arguments: {x: 'write_path'}}", "{x: {}}");
        SignedPlan plan = Cases.plan(Cases.step("s", "t", "arguments: {x: {under: 'planned'}}"));
        PathContext local = new PathContext(base.toString(), true, null);
        Supplier<Match> match =
                () -> PlanMatcher.match(plan, Call.of(tool, Loose.json("{x: 'real/a'}"), local), MatchContext.NONE);

        assertThat(match.get()).isInstanceOf(Match.Refused.class);
        Path link = Files.createSymbolicLink(base.resolve("planned"), base.resolve("real"));
        assertThat(match.get()).isInstanceOf(Match.Covered.class);
        Files.delete(link);
        assertThat(match.get()).isInstanceOf(Match.Refused.class);
    }

    /** Links may dangle or loop. */
    private void fill(Path base, Path folder, int depth) throws IOException {
        for (String name : depth == 0 ? List.<String>of() : List.of("a", "b")) {
            Path entry = folder.resolve(name);
            Path target = Path.of(List.of("a", "b", "../b", "c/../a", "b/a").get(random.nextInt(5)));
            switch (random.nextInt(6)) {
                case 0 -> Files.createFile(entry);
                case 1 -> Files.createSymbolicLink(entry, target);
                case 2 -> Files.createSymbolicLink(entry, base.resolve(target));
                default -> fill(base, Files.createDirectory(entry), depth - 1);
            }
        }
    }

    private String somePath() {
        return random.ints(1 + random.nextInt(3), 0, NAMES.size())
                .mapToObj(NAMES::get)
                .collect(Collectors.joining("/"));
    }

    private static List<String> outcome(Supplier<List<String>> spellings) {
        try {
            return spellings.get();
        } catch (UnreadableException e) {
            return List.of();
        }
    }
}
