package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandReaderTest {
    @Test
    void quotedTextIsOnlyText() {
        CommandFact fact =
                CommandReader.read("c", " git  commit -m 'a; $(b)' \"c && \\$d$\" e\\;f '' HEAD@{1} *.js a#b x=y\n");
        assertThat(fact.words())
                .containsExactly(
                        "git", "commit", "-m", "a; $(b)", "c && $d$", "e;f", "", "HEAD@{1}", "*.js", "a#b", "x=y");
        assertThat(fact.plain()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a; b",
                "a && b",
                "a | b",
                "a &",
                "a\nb",
                "a > f",
                "a <(b)",
                "a $(b)",
                "a \"`b`\"",
                "a \"$B\"",
                "a $'b'",
                "A=1 b",
                "a {b,c}",
                "a #b",
                "'a b'",
                "a\rb",
                "! a",
                "a <<E\nit's\nE"
            })
    void anythingMoreIsNotPlain(String command) {
        assertThat(CommandReader.read("c", command).plain()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "a 'b", "a\0"})
    void refusesWhatNoShellWouldRun(String command) {
        assertThatThrownBy(() -> CommandReader.read("c", command)).isInstanceOf(UnreadableException.class);
    }

    @Test
    void aListIsPlainOnlyIfItStaysSoWhenJoined() {
        CommandFact fact = CommandReader.readWords("c", List.of("git", "commit", "-m", "fix(x): it's done"));
        assertThat(fact.plain()).isTrue();
        assertThat(CommandReader.read("c", fact.text()).words()).isEqualTo(fact.words());
        assertThat(CommandReader.readWords("c", List.of("npm", "test", "&&", "b"))
                        .plain())
                .isFalse();
    }
}
