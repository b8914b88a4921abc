package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://a.test/x/y                     | https://a.test/x/y
            https://u:p@a.test/x@y                 | https://***@a.test/x@y
            @a.test                                | ***@a.test
            https://a.test?k=v&flag#f              | https://a.test?k=***&***#***
            a.test?next=https://u@b                | a.test?next=***
            https://a.test/?sk-12345=1             | https://a.test/?***
            https://a.test/token=abc/x             | https://a.test/token=***/x
            https://a.test/abcdefghij_+12345678/x  | https://a.test/***/x
            https://a.test/abcdefghij_+1234567/x   | https://a.test/abcdefghij_+1234567/x
            https://a.test/abcdefghijklmnopqrstu   | https://a.test/abcdefghijklmnopqrstu
            https://a.test/123456789012345678901   | https://a.test/123456789012345678901
            https://a.test/a.sk-12345              | https://a.test/***
            https://a.test/a.sk-1234               | https://a.test/a.sk-1234
            https://a.test/task-123456             | https://a.test/task-123456
            """)
    void masksAUrl(String url, String masked) {
        assertThat(Secrets.maskUrl(url)).isEqualTo(masked);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql,-phunter2,-p,hunter2,db          | mysql -p*** -p *** db
            run,--password=hunter2,A=1:key=2       | run --password=*** A=1:key=***
            curl,-H,Authorization: Bearer abc,x    | curl -H Authorization: *** x
            sh,-c,KEY=abc def ghi,x                | sh -c KEY=*** x
            scp,ann:hunter2@box,ann@box,box:a      | scp ***@box ann@box box:a
            echo,two words,password                | echo two words password
            """)
    void masksACommandsWords(String words, String masked) {
        assertThat(Secrets.maskWords(List.of(words.split(",", -1)))).isEqualTo(masked);
    }
}
