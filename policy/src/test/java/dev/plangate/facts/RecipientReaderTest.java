package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecipientReaderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Lead+x@Example.COM                        | lead+x@example.com
            "Lead, The" <lead@example.com>            | lead@example.com
            Help @ Desk <help@example.com> (days)     | help@example.com
            lead@example.com (The Lead)               | lead@example.com
            a@example.com, b@other.org; c@x.org d@y.org, | a@example.com b@other.org c@x.org d@y.org
            "lead@example.com" <b@other.org>          | b@other.org lead@example.com
            b@other.org <lead@example.com>            | lead@example.com b@other.org
            root, mailto:a@example.com                | root a@example.com
            `#General`                                | #general
            @lead                                     | @lead
            """)
    void findsEveryRecipient(String value, String expected) {
        assertThat(RecipientReader.read(value)).containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a@example.com\r\nBcc: b@other.org",
                "b@other.org@example.com",
                "\"b@other.org\"@example.com",
                "b%other.org@example.com",
                "=?utf-8?q?b=40other.org?=@example.com",
                "<a@example.com> b@other.org",
                "A <a@example.com",
                "a@example.com(x).other.org",
                "root a@example.com",
                "<@other.org:a@example.com>",
                " , ",
                "mailto:a@example.com?bcc=b"
            })
    void refusesWhatServersWouldDisagreeOn(String value) {
        assertThatThrownBy(() -> RecipientReader.read(value)).isInstanceOf(UnreadableException.class);
    }
}
