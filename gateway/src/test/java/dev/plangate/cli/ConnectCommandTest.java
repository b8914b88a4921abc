package dev.plangate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectCommandTest {
    private static final String URL = "http://127.0.0.1:1/mcp";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --header,Authorization: Bearer hush | put the key in PLANGATE_KEY or --key-file
            --header,hush                       | write Name: value
            --header,Mcp-Session-Id: hush       | the bridge sets mcp-session-id itself
            --header,Content-Length: 1          | the bridge sets content-length itself
            --header,Plangate-Run: a,--run,b    | plangate-run is given twice
            --run,hush é                        | one line of ASCII
            --key-file,missing.key              | missing.key: cannot read
            --ca,pom.xml                        | pom.xml
            --wait,5                            | a duration with a unit
            --max-message,lots                  | --max-message
            """)
    void refusesABadOption(String options, String cause) {
        Object[] command = Stream.concat(Stream.of("connect", URL), Stream.of(options.split(",", -1)))
                .toArray();

        CommandResult result = CommandResult.of(Map.of("PLANGATE_KEY", "hush"), command);

        result.isBadInput(cause);
        assertThat(result.err()).doesNotContain("hush");
    }

    @Test
    void needsAKeyAndAUrl() {
        CommandResult.plangate("connect", URL).isBadInput("set PLANGATE_KEY");
        CommandResult.plangate("connect", "localhost/mcp").isBadInput("starts with http://");
        CommandResult.plangate("connect", "http://agent:hush@localhost/mcp").isBadInput("user or password");
    }
}
