package dev.plangate.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.config.ConfigurationReader;
import dev.plangate.config.OidcSettings;
import dev.plangate.identity.ProviderLogin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A browser's return where people sign in at two issuers. Each answer is a refusal, so no issuer is asked. */
class IssuerSignInTest {
    private static RunningConsole console;
    private static OidcSettings oidc;

    @BeforeAll
    static void start(@TempDir Path dir) throws IOException {
        console = new RunningConsole(dir, """
                oidc:
                  issuers:
                    corp: {issuer: 'https://corp.example', login: {client_id: console}}
                    guest: {issuer: 'https://guest.example', login: {client_id: console}}
                """);
        oidc = new ConfigurationReader(Map.of())
                .read(dir.resolve("plangate.yaml"))
                .oidc();
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            corp  | /login/callback?                          | 401 | access_denied
            guest | /login/callback/guest?                    | 401 | access_denied
            corp  | /login/callback?iss=https://corp.example  | 401 | access_denied
            corp  | /login/callback?iss=https://guest.example | 401 | not from the issuer that was asked
            corp  | /login/callback/guest?                    | 400 | Start again
            guest | /login/callback?                          | 400 | Start again
            """)
    void anAnswerCountsOnlyAtTheAddressOfTheIssuerThatWasAsked(String asked, String back, int status, String shown) {
        String state = new ProviderLogin.Attempt(oidc.issuers().get(asked), "", "secret").state();

        String page = console.stranger()
                .with("Cookie", "plangate-" + console.url().getPort() + "-sign-in=" + asked + ".secret.")
                .get(back + "&error=access_denied&state=" + state)
                .is(status)
                .text();

        assertThat(page).contains(shown);
    }
}
