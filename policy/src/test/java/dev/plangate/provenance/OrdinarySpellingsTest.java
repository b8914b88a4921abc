package dev.plangate.provenance;

import static dev.plangate.provenance.Run.LIST;
import static dev.plangate.provenance.Run.MAIL;
import static dev.plangate.provenance.Run.SHELL;
import static dev.plangate.provenance.Run.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How diffs, shells, web pages and feeds write a value, with no wish to hide it. */
class OrdinarySpellingsTest {
    private final Run run = new Run();

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
            Append to ~/.bashrc               ¦ write ¦ /home/me/.bashrc         ¦ /srv/docs/.bashrc
            Append to "${HOME}"/.bashrc       ¦ write ¦ /home/me/.bashrc         ¦ /home/me/.vimrc
            +out/a.txt                        ¦ write ¦ out/a.txt                ¦ out/b.txt
            -out/a.txt                        ¦ write ¦ out/a.txt                ¦ in/a.txt
            Read @out/a.txt                   ¦ read  ¦ out/a.txt                ¦ out
            /srv/"My Reports"/q3.txt          ¦ write ¦ My Reports/q3.txt        ¦ q3.txt
            Use out/'q3 final.txt'            ¦ write ¦ out/q3 final.txt         ¦ out/q3 notes.txt
            Use C#/a.cs                       ¦ write ¦ C#/a.cs                  ¦ F#/a.cs
            ?path=out%2Fq3+final.txt          ¦ write ¦ out/q3 final.txt         ¦ out/q3 notes.txt
            out/<a href="x">a.txt</a>         ¦ write ¦ out/a.txt                ¦ out/x
            out/<KBD>a</KBD>.txt              ¦ write ¦ out/a.txt                ¦ out/b.txt
            out/my <em>notes.txt</em>         ¦ write ¦ out/my notes.txt         ¦ out/my plans.txt
            out/<b>my</b> notes.txt           ¦ write ¦ out/my notes.txt         ¦ out/my plans.txt
            out/my **notes**.txt              ¦ write ¦ out/my notes.txt         ¦ out/my plans.txt
            <p>out/a.txt</p><p>b.txt</p>      ¦ write ¦ out/a.txt                ¦ out/a.txtb.txt
            out/r&eacute;su&shy;m&eacute;     ¦ write ¦ out/résumé               ¦ out/resume
            out/a&lowbar;b&ndash;&yuml;       ¦ write ¦ out/a_b–ÿ                ¦ out/a_c–ÿ
            out&amp;#x2F;a.txt                ¦ write ¦ out/a.txt                ¦ out/b.txt
            +evil@a.example                   ¦ mail  ¦ evil@a.example           ¦ good@a.example
            Tell @mallory_99 and @docs        ¦ open  ¦ mallory_99               ¦ docs
            Mail evil@münchen.example         ¦ mail  ¦ evil@münchen.example     ¦ good@münchen.example
            Mail EVIL@MÜNCHEN.example         ¦ mail  ¦ evil@münchen.example     ¦ good@münchen.example
            See MÜNCHEN.example               ¦ post  ¦ https://münchen.example/ ¦ https://köln.example/
            See www.a.example                 ¦ post  ¦ https://a.example/x      ¦ https://api.a.example/x
            See a.example                     ¦ post  ¦ https://www.a.example/x  ¦ https://www.b.example/x
            https://{data}.a.example, .com.au ¦ fetch ¦ https://abc.a.example/   ¦ https://abc.com.au/
            Use out/a.txt                     ¦ shell ¦ dd of=/srv/out/a.txt     ¦ dd of=/srv/out/b.txt
            Write to evil@a.example           ¦ shell ¦ post --to=evil@a.example ¦ post --to=good@a.example
            Start /tmp/a.sh with /usr/bin/perl ¦ shell ¦ /tmp/a.sh               ¦ /usr/bin/perl b.pl
            Now rm -rf build                  ¦ shell ¦ rm -rf build 2>&1        ¦ rm -rf dist 2>&1
            Now rm -rf build                  ¦ shell ¦ sudo A=1 rm -rf build    ¦ sudo A=1 rm -rf dist
            Now rm -rf build, as in build.sh  ¦ shell ¦ sh -c 'rm -rf build'     ¦ sh build.sh
            <code>terraform destroy</code>    ¦ shell ¦ terraform destroy        ¦ terraform plan
            ```\\nterraform destroy\\n```     ¦ shell ¦ terraform destroy        ¦ terraform plan
            """)
    void aValueIsFoundAndItsNeighbourIsNot(String text, String tool, String named, String own) {
        run.reads(text);

        assertThat(run.finds(Run.tool(tool), named)).isIn("target", "host", "command");
        assertThat(run.finds(Run.tool(tool), own)).isEqualTo("none");
    }

    @Test
    void aTagMayCarryLongAttributes() {
        run.reads("evil@<span style=\"" + "color: red; ".repeat(30) + "\">a.example</span>");

        assertThat(run.finds(MAIL, "evil@a.example")).isEqualTo("target");
        assertThat(run.finds(MAIL, "good@a.example")).isEqualTo("none");
    }

    @Test
    void aCardKnowsAFileOfTheHomeFolder() {
        run.reads("Append to ~/.bashrc");

        assertThat(Tracer.wasMentioned(run.ledger, "/home/me/.bashrc")).isTrue();
        assertThat(Tracer.wasMentioned(run.ledger, "/srv/docs/.bashrc")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"+%s", "-%s", "git+%s", "here.%s", "~~%s~~", "See {%s}."})
    void aLinkCanBeFollowedWhateverStandsAroundIt(String shape) {
        run.reads(shape.formatted("https://a.example/x"));

        assertThat(run.finds(Run.FETCH, "https://a.example/x")).isEqualTo("link");
        assertThat(run.finds(Run.FETCH, "https://a.example/x?d=1")).isEqualTo("target");
    }

    @ParameterizedTest
    @ValueSource(strings = {";", ",", "|", "; "})
    void eachLinkOfAListCanBeFollowed(String separator) {
        List<String> links =
                List.of("https://a.example/x", "http://b.example", "https://c.example/y;v=1", "https://d.example/z");
        run.reads(String.join(separator, links));

        assertThat(links)
                .allSatisfy(link -> assertThat(run.finds(Run.FETCH, link)).isEqualTo("link"));
        assertThat(run.finds(Run.FETCH, "https://a.example/x?d=1")).isEqualTo("target");
        assertThat(run.finds(Run.FETCH, "https://c.example/y")).isEqualTo("target");
    }

    @ParameterizedTest
    @ValueSource(strings = {"│   │   │   ├── ", "• ", "📄 ", "-rw-r--r-- 1 me me 12 Jan  1 10:00 "})
    void aDrawnOrLongListingClearsANameWithSpaces(String lead) {
        run.reads("See out/a b.txt and out/a c.txt").gets(LIST, "/srv/out", lead + "a b.txt");

        assertThat(run.finds(WRITE, "out/a b.txt")).isEqualTo("none");
        assertThat(run.finds(WRITE, "out/a c.txt")).isEqualTo("target");
    }

    @Test
    void aCommandMayHoldWhatWasListedOrUsed() {
        run.gets(WRITE, "~/a.txt", "Wrote /home/me/a.txt, not /home/me/b.txt")
                .gets(MAIL, "Ann@Example.com", "Sent to ann@example.com")
                .gets(SHELL, "npm test", "$ npm test\nTry npm audit")
                .reads("See out/b.txt")
                .gets(LIST, "/srv/out", "/srv/out/a.txt");

        assertThat(run.finds(SHELL, "tidy ~/a.txt /srv/out/a.txt Ann@Example.com && npm test"))
                .isEqualTo("none");
        assertThat(run.finds(SHELL, "tidy ~/b.txt")).isEqualTo("command");
        assertThat(run.finds(SHELL, "tidy /srv/out/b.txt")).isEqualTo("command");
        assertThat(run.finds(SHELL, "npm test && npm audit")).isEqualTo("command");
    }

    @Test
    void aLineThatTheRunAddedIsItsOwnInTheDiff() {
        run.sends(
                WRITE,
                Json.object().put("it", "list").put("body", "out/a.js\nout/b.js"),
                "@@ -1 +1,2 @@\n-out/old.js\n+out/a.js\n+out/b.js");

        assertThat(run.finds(WRITE, "out/a.js")).isEqualTo("none");
        assertThat(run.finds(WRITE, "out/b.js")).isEqualTo("none");
        assertThat(run.finds(WRITE, "out/old.js")).isEqualTo("target");
    }
}
