package dev.plangate.provenance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text that would have the same bytes read again and again. Each reading leaves a mark, so the ledger's weight counts them. */
class CostlyTextTest {
    private final Run run = new Run();

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            ws://a/    ¦ .
            http://a,  ¦ )
            http://a;  ¦ *
            """)
    void linksThatShareTheirPunctuationWeighLittle(String link, String punctuation) {
        String text = link.repeat(200) + punctuation.repeat(2000);
        run.reads(text + " http://last.example/x");

        assertThat(run.ledger.weight()).isLessThan(2L * text.length());
        assertThat(run.finds(Run.FETCH, "http://last.example/x")).isEqualTo("link");
    }

    @Test
    void aLineOfBulletsWeighsLittleAndADeepTreeIsStillRead() {
        String bullets = "• ".repeat(400) + "x";
        run.gets(Run.LIST, "/srv/docs", bullets);
        assertThat(run.ledger.weight()).isLessThan(4L * bullets.length());

        run.reads("Open docs/my notes.txt");
        assertThat(run.finds(Run.READ, "/srv/docs/my notes.txt")).isEqualTo("target");
        run.gets(Run.LIST, "/srv/docs", "│   ".repeat(30) + "├── my notes.txt");
        assertThat(run.finds(Run.READ, "/srv/docs/my notes.txt")).isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource({"63, none", "64, target"})
    void aListingClearsNamesDownToADepth(int folders, String finding) {
        String below = "d/".repeat(folders) + "a.txt";
        run.gets(Run.LIST, "/srv/docs", below);
        run.reads("Open d/a.txt");

        assertThat(run.finds(Run.READ, "/srv/docs/" + below)).isEqualTo(finding);
    }

    @Test
    void everyHostOfALongChainIsFoundAndALinkWithOthersInsideCanBeFollowed() {
        String archived = "https://archive.example/2020/https://go.example/?to=https://end.example/x";
        run.reads("http://a.example/".repeat(50) + "http://mid/" + "http://a.example/".repeat(50) + " " + archived);

        assertThat(run.finds(Run.POST, "http://mid/?d=1")).isEqualTo("host");
        assertThat(run.finds(Run.POST, "http://other/?d=1")).isEqualTo("none");
        assertThat(run.finds(Run.FETCH, archived)).isEqualTo("link");
    }

    @Test
    void aLinkKeepsItsOwnBracketBeforeMuchPunctuation() {
        run.reads("(see https://a.example/b_(c))" + ".".repeat(20));

        assertThat(run.finds(Run.FETCH, "https://a.example/b_(c)")).isEqualTo("link");
    }
}
