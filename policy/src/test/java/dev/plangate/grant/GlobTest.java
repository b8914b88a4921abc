package dev.plangate.grant;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class GlobTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /srv/docs/**     | /srv/docs        | /srv/docs2      | exact prefixes
            /srv/docs/**     | /srv/docs/a/b    | /srv            | exact prefixes
            /srv/a.txt       | /srv/a.txt       | /srv/a_txt      | exact
            /srv/[a]{b,c}    | /srv/[a]{b,c}    | /srv/ab         | exact
            **/.env          | /.env            | /a/x.env        | suffixes
            **/.ssh/**       | /home/.ssh       | /home/.sshd     | parts suffixes
            **/*.pem         | /a/b.pem         | /a.pem/b        | suffixes
            /srv/*           | /srv/.hidden     | /srv/a/b        | regexes
            /srv/?.md        | /srv/😀.md       | /srv/ab.md      | regexes
            /srv/**/x        | /srv/x           | /srvx           | regexes
            /srv/**/x        | /srv/a/b/x       | /srv/a/bx       | regexes
            /srv/*/(a+)/**   | /srv/b/(a+)      | /srv/b/aa       | regexes
            """)
    void aPathGlobCoversOnePathAndNotItsTwin(String pattern, String covered, String twin, String tests) {
        JsonNode shapes = Shapes.of(List.of(Glob.ofPath(pattern)));

        assertThat(matches(shapes, covered)).isTrue();
        assertThat(matches(shapes, twin)).isFalse();
        assertThat(shapes.propertyNames()).containsExactlyInAnyOrder(tests.split(" ", -1));
    }

    @Test
    void theCheapShapesDecideAsTheRegularExpressionDoes() {
        Random random = new Random(7);
        int matched = 0;
        for (int i = 0; i < 1500; i++) {
            String pattern = (random.nextBoolean() ? "**" : "") + path(random, "a", "b", "**", "*", "*b", "a**", "?");
            for (Glob glob : List.of(Glob.ofPath(pattern), Glob.ofText(pattern))) {
                JsonNode shapes = Shapes.of(List.of(glob));
                for (int j = 0; j < 10; j++) {
                    String path = path(random, "a", "b", "ab", "a\nb");
                    assertThat(matches(shapes, path))
                            .as("%s on %s", pattern, path)
                            .isEqualTo(glob.matches(path));
                    matched += glob.matches(path) ? 1 : 0;
                }
            }
        }
        assertThat(matched).isGreaterThan(1000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /srv/docs/vault/**   | / /srv /srv/docs
            /srv/key             | / /srv
            /srv/*/vault/**      | / /srv /srv/*
            /srv/**/*.key        | / /srv
            **/.aws/credentials  | **/.aws
            **/.ssh/**           | ''
            **/*/x               | ''
            """)
    void theFoldersAboveAGlobAreThoseThatItNames(String pattern, String folders) {
        List<Glob> above = PathPattern.foldersAbove(Glob.ofPath(pattern));

        assertThat(String.join(" ", above.stream().map(Glob::toString).toList()))
                .isEqualTo(folders);
    }

    private static String path(Random random, String... names) {
        StringBuilder path = new StringBuilder();
        for (int depth = random.nextInt(3); depth >= 0; depth--) {
            path.append('/').append(names[random.nextInt(names.length)]);
        }
        return path.toString();
    }

    private static boolean matches(JsonNode shapes, String text) {
        return any(shapes.path("exact"), text::equals)
                || any(shapes.path("prefixes"), text::startsWith)
                || any(shapes.path("suffixes"), text::endsWith)
                || any(shapes.path("parts"), text::contains)
                || shapes.path("regexes")
                        .valueStream()
                        .anyMatch(entry -> !any(entry.get("needs"), part -> !text.contains(part))
                                && Pattern.compile(entry.get("regex").stringValue())
                                        .matcher(text)
                                        .find());
    }

    private static boolean any(JsonNode texts, Predicate<String> test) {
        return texts.valueStream().map(JsonNode::stringValue).anyMatch(test);
    }
}
