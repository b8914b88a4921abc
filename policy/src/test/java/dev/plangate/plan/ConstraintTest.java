package dev.plangate.plan;

import static dev.plangate.plan.Cases.assertFault;
import static dev.plangate.plan.Cases.call;
import static dev.plangate.plan.Cases.match;
import static dev.plangate.plan.Cases.reasons;
import static dev.plangate.plan.Cases.tool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each row is a constraint, a value, and the fault that it has; none means that it passes. */
class ConstraintTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {equals: 'a'}                    | 'a'                 |
            {equals: 'a'}                    | 'A'                 | must equal "a"
            {equals: 'a'}                    | ['a', 'a']          |
            {equals: 'a'}                    | ['a', ['b']]        | "x/1/0" must equal
            {equals: 'a'}                    | ['a', null]         | "x/1" is null
            {equals: 'a'}                    | []                  | is empty
            {equals: 'a'}                    | null                | is null
            {equals: 'a'}                    | {a: 'a'}            | must equal
            {equals: 'a', optional: true}    | []                  |
            {equals: 'a', optional: true}    | null                |
            {equals: 'a', optional: true}    | 'b'                 | must equal
            {equals: ['a', 'b']}             | ['a', 'b']          |
            {equals: ['a', 'b']}             | ['b', 'a']          | whole and in order
            {equals: ['a', 'b']}             | ['a']               | whole and in order
            {equals: ['a', 'b']}             | [['a', 'b']]        | whole and in order
            {equals: ['a']}                  | 'a'                 | must equal
            {equals: []}                     | []                  |
            {equals: null}                   | null                |
            {equals: null}                   | 0                   | must equal null
            {equals: false}                  | false               |
            {equals: false}                  | 'false'             | must equal false
            {equals: 100}                    | 1.0e2               |
            {equals: 100}                    | '100'               | must equal 100
            {equals: 9007199254740992}       | 9007199254740993    | must equal
            {equals: 1}                      | 1e999999999         | must equal 1
            {equals: {a: 1, b: [2]}}         | {b: [2.0], a: 1}    |
            {equals: {a: 1}}                 | {a: 1, b: 2}        | must equal
            {equals: {a: 1, b: 2}}           | {a: 1}              | must equal
            {one_of: ['a', 2, null]}         | [2.0, 'a', null]    |
            {one_of: ['a', 'b']}             | ['a', 'c']          | "x/1" must be one of "a", "b"
            {one_of: [['a', 'b'], ['c']]}    | ['c']               |
            {one_of: [['a', 'b'], ['c']]}    | ['a', 'c']          | whole and in order
            {pattern: 'v[0-9]+'}             | 'v12'               |
            {pattern: 'v[0-9]+'}             | 'v12x'              | must match the pattern
            {pattern: '^v[0-9]+$'}           | 'v12\\n'            | must match the pattern
            {pattern: '[0-9]+'}              | 42                  |
            {pattern: '[0-9]+'}              | 1e999999999         | must match the pattern
            {pattern: '.*'}                  | {}                  | is an object
            {min: 1, max: 10}                | [1, 10.0]           |
            {min: 1, max: 10}                | 10.00000000000000001 | must be from 1 to 10
            {min: 0}                         | -1e-999999999       | at least 0
            {max: 10}                        | 1e999999999         | is 1E+999999999 but must be at most 10
            {max: 10}                        | '5'                 | is text but must be a number
            {max_items: 2}                   | [1, 2]              |
            {max_items: 2}                   | []                  |
            {max_items: 2}                   | [[1, 2, 3]]         |
            {max_items: 2}                   | [1, 2, 3]           | has 3 items but may have at most 2
            {max_items: 0}                   | 'a'                 | at most 0
            {any: true}                      | null                |
            {any: true, max: 1}              | 2                   | at most 1
            {under: '/srv/docs'}             | 'a/b'               |
            {under: '/srv/docs'}             | '../b'              | is "/srv/b", which is not under
            {under: '/srv/docs'}             | 7                   | is a number but must be a path
            {hosts: 'example.com'}           | 'https://example.com/a' |
            {hosts: 'example.com'}           | 'https://example.net/a' | leads to "example.net:443"
            {hosts: 'example.com'}           | 'not a url'         | must be a URL
            """)
    void withNoRole(String constraint, String value, String fault) {
        assertFault(judge(null, constraint, value), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {under: '/srv/docs'}             | '/srv/docs'                  |
            {under: '/srv/docs/'}            | '/srv//docs/./a/../b'        |
            {under: '/srv/docs'}             | '/srv/docs-old/a'            | not under "/srv/docs"
            {under: '/srv/docs'}             | '/srv/docs/../keys'          | is "/srv/keys"
            {under: '/srv/docs'}             | ['a', '/srv/other']          | "x/1" is "/srv/other"
            {under: '/srv/docs'}             | '/srv/docs/%2e%2e/keys'      | can lead to "/srv/keys"
            {under: '/srv/docs'}             | '/srv/docs/a%20b'            |
            {under: '/srv/a%20b'}            | '/srv/a%20b/c'               |
            {under: '/srv/a%20b'}            | '/srv/a b/c'                 | not under
            {under: 'out'}                   | '/srv/docs/out/a'            |
            {under: 'out'}                   | 'a'                          | not under "out"
            {under: '/'}                     | '/anywhere'                  |
            {under: ['/a', '/b']}            | ['/b/1', '/a/1']             |
            {equals: 'out/a.md'}             | '/srv/docs/out/./a.md'       |
            {equals: '/srv/docs/a.md'}       | 'b.md'                       | reads as "/srv/docs/b.md" but must equal
            {equals: '/srv/docs/a.md'}       | 'A.md'                       | must equal
            {equals: '/srv/docs/a%20b.md'}   | 'a%20b.md'                   |
            {equals: '/srv/docs/a%20b.md'}   | 'a b.md'                     | must equal
            {equals: '/srv/docs/a.md'}       | '/srv/docs/%2e%2e/../a.md'   | must equal
            {equals: ['a', 'b']}             | ['./a', '/srv/docs/b']       |
            {pattern: '/srv/docs/.*[.]md'}   | 'a.md'                       |
            {pattern: '/srv/docs/.*[.]md'}   | '/srv/docs/../a.md'          | reads as "/srv/a.md"
            {max_items: 2}                   | [['a', 'b', 'c']]            | has 3 items
            """)
    void onAPath(String constraint, String value, String fault) {
        assertFault(judge("read_path", constraint, value), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            url       | {hosts: ['*.example.org']}           | 'https://Docs.Example.org/a'                |
            url       | {hosts: ['*.example.org']}           | 'https://example.org/a'                     | must stay on
            url       | {hosts: ['example.org']}             | 'https://example.org:8443/'                 | "example.org:8443"
            url       | {hosts: ['example.org']}             | 'https://example.org@example.net/'          | "example.net:443"
            url       | {hosts: ['example.org']}             | 'https://example.org\\\\@example.net/'      | example.org
            url       | {equals: 'https://example.org/a'}    | 'HTTPS://EXAMPLE.org:443/a'                 |
            url       | {equals: 'https://example.org/a'}    | 'https://example.org/a?b'                   | must equal
            url       | {pattern: 'https://example.org/a/.*'} | 'https://example.org/a/b'                  |
            url       | {pattern: 'https://example.org/a/.*'} | 'https://example.org/a/../b'               | must match
            url       | {pattern: 'https://example.org/.*'}  | 'https://example.org\\\\@example.net/'      | match the pattern
            recipient | {equals: 'lead@example.com'}         | 'Lead@Example.com'                          |
            recipient | {equals: 'lead@example.com'}         | 'lead@example.com, x@example.net'           | "x@example.net"
            recipient | {one_of: ['a@example.com', 'b@example.com']} | 'b@example.com, a@example.com'      |
            recipient | {one_of: ['a@example.com', 'b@example.com']} | 'b@example.com, c@example.com'      | must be one of
            recipient | {pattern: '.*@example[.]com'}        | 'a@example.com, b@example.com'              |
            recipient | {pattern: '.*@example[.]com'}        | 'a@example.net, b@example.com'              | reads as "a@example.net"
            recipient | {max_items: 1}                       | 'a@example.com, b@example.com'              | has 2 items
            amount    | {max: 50}                            | '50.00'                                     |
            amount    | {max: 50}                            | '50.01'                                     | at most 50
            amount    | {equals: 50}                         | '50.00'                                     |
            command   | {equals: 'git status'}               | 'git status'                                |
            command   | {equals: 'git status'}               | 'git status; git push'                      | must equal "git status"
            command   | {equals: ['git', 'status']}          | ['git', 'status']                           |
            resource  | {pattern: 'file:///srv/docs/.*'}     | 'file:///srv/docs/a'                        |
            resource  | {pattern: 'file:///srv/docs/.*'}     | 'file:///srv/docs/../a'                     | must match the pattern
            resource  | {equals: 'acme'}                     | 'acme '                                     | must equal "acme"
            """)
    void onOtherRoles(String role, String constraint, String value, String fault) {
        assertFault(judge(role, constraint, value), fault);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'edits/*/file': {under: 'out'}                 | [{file: 'out/a'}, {file: 'out/b'}] |
            'edits/*/file': {under: 'out'}                 | [{file: 'out/a'}, {file: 'b'}]     | "edits/1/file" is "/srv/docs/b"
            'edits/file': {under: 'out'}                   | [{file: 'out/a'}, {file: 'b'}]     | "edits/1/file" is
            'edits/*/file': {under: 'out'}                 | [{file: 'out/a'}, {}]              | "edits/1/file" is missing
            'edits/*/file': {under: 'out', optional: true} | [{file: 'out/a'}, {}]              |
            'edits/*/file': {under: 'out'}                 | []                                 | "edits/*/file" is missing
            'edits/*/file': {under: 'out', optional: true} | '[{"file": "b"}]'                  | "edits" is text
            'edits/*/file': {max_items: 1}                 | [{file: 'a'}, {file: 'b'}]         | has 2 items
            'edits/0/file': {equals: 'a'}                  | [{file: 'a'}]                      |
            'edits/0/file': {equals: 'a'}                  | [{file: 'a'}, {file: 'b'}]         | "edits/1/file" is not named
            edits: {equals: [{file: 'a'}]}                 | [{file: './a'}]                    |
            edits: {any: true}                             | [{file: 'a'}]                      |
            edits: {max_items: 5}                          | [{file: 'a'}]                      | "edits/0/file" is not named
            """)
    void atNestedNames(String arguments, String edits, String fault) {
        Tool tool = tool(
                "t",
                "{consequence: 'read', arguments: {'edits/*/file': 'read_path'}}",
                "{edits: {type: 'array', items: {type: 'object', properties: {file: {}}}}}");

        assertFault(match("arguments: {" + arguments + "}", call(tool, "{edits: " + edits + "}")), fault);
    }

    @Test
    void aRelativeFolderNeedsARoot() {
        Call call = Call.of(withRole("read_path"), Loose.json("{x: '/srv/docs/out/a'}"), PathContext.REMOTE);

        assertFault(match("arguments: {x: {under: 'out'}}", call), "is no folder on this server");
        assertFault(match("arguments: {x: {under: '/srv/docs/out'}}", call), null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{equals: 'planned-secret'}",
                "{one_of: ['planned-secret', 'b']}",
                "{pattern: 'planned-secret'}",
                "{under: '/elsewhere'}",
                "{hosts: 'example.org'}",
                "{max: 1}"
            })
    void noReasonQuotesAPayload(String constraint) {
        for (String value : new String[] {"'https://sent-secret.example/'", "['sent-secret']", "31337"}) {
            assertThat(reasons(judge("payload", constraint, value)))
                    .singleElement()
                    .extracting(Reason::message)
                    .asString()
                    .doesNotContain("secret", "31337");
        }
    }

    @Test
    void noReasonQuotesWhatMayHoldACredential() {
        assertThat(reasons(
                        judge("url", "{equals: 'https://example.org/?key=secret'}", "'https://u:secret@example.org/'")))
                .singleElement()
                .asString()
                .doesNotContain("secret");
        assertThat(reasons(judge("command", "{equals: 'git status'}", "'login --token secret'")))
                .singleElement()
                .asString()
                .doesNotContain("secret");
        assertThat(reasons(judge(null, "{equals: '" + "secret ".repeat(9) + "'}", "'secret'")))
                .singleElement()
                .asString()
                .doesNotContain("secret");
    }

    private static Match judge(String role, String constraint, String value) {
        return match("arguments: {x: " + constraint + "}", call(withRole(role), "{x: " + value + "}"));
    }

    private static Tool withRole(String role) {
        return tool("t", role == null ? "{}" : "{arguments: {x: '" + role + "'}}", "{x: {}}");
    }
}
