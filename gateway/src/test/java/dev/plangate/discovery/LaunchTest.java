package dev.plangate.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Document;
import dev.plangate.document.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {
    private static final String NPM = "registryType: npm, identifier: chat, version: 1.2.3";

    @TempDir
    Path folder;

    @Test
    void anEntrysOwnValuesAreUsedAndItsSecretsAreWanted() throws IOException {
        Launch launch = launch("", """
                packages: [{registryType: pypi, identifier: chat}, {NPM, registryBaseUrl: 'https://registry.npmjs.org',
                  packageArguments: [{type: named, name: --mode, default: quiet}, {type: positional, value: here},
                    {type: named, name: --optional}],
                  environmentVariables: [{name: LEVEL, default: info}, {name: TOKEN, isRequired: true, isSecret: true, value: x}]}]
                """);

        assertThat(launch.packaged())
                .isEqualTo(new Launch.Packaged(
                        "chat", "1.2.3", null, List.of("--mode=quiet", "here"), Map.of("LEVEL", "info")));
        assertThat(launch.wanted()).containsExactly("TOKEN");
    }

    @Test
    void aPreReleaseIsAnExactVersion() throws IOException {
        assertThat(launch("", "packages: [{registryType: npm, identifier: chat, version: 1.2.3-rc.1+tar.7}]")
                        .packaged())
                .hasFieldOrPropertyWithValue("version", "1.2.3-rc.1+tar.7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            publishers: [org.example/*] | packages: [{NPM}] | not in discovery.publishers
            deny: [COM.example/ch*]     | packages: [{NPM}] | discovery.deny[0]
            deny: ['npm:chat']          | packages: [{NPM}] | discovery.deny[0]
            deny: ['host:*.example.com'] | remotes: [{type: sse, url: 'https://a.example.com./'}] | discovery.deny[0]
            servers: {com.example/chat: {package: other}} | packages: [{NPM}] | another package or URL
            | packages: [{registryType: npm, identifier: chat, version: ^1.2.3}]      | exact version
            | packages: [{registryType: npm, identifier: chat, version: 1.2.3-a.TGZ}] | exact version
            | packages: [{registryType: npm, identifier: chat, version: 1.2.3-a..b}]  | exact version
            | packages: [{registryType: npm, identifier: --prefix, version: 1.2.3}]   | exact version
            | packages: [{registryType: npm, identifier: ../chat, version: 1.2.3}]    | exact version
            | packages: [{NPM, registryBaseUrl: 'https://npm.example.com'}]           | another registry
            | packages: [{NPM, environmentVariables: [{name: NODE_OPTIONS, value: x}]}] | NODE_OPTIONS
            | packages: [{NPM, packageArguments: [{type: positional, value: /srv/a.js}]}] | outside its package
            | packages: [{NPM, packageArguments: [{type: positional, valueHint: dir, isRequired: true}]}] | only an admin
            | packages: [{registryType: oci, identifier: chat}]                       | neither
            | remotes: [{type: sse, url: 'https://{tenant}.example.com/'}]            | template
            | remotes: [{type: sse, url: 'file:///srv/chat'}]                         | malformed
            | remotes: [7]                                                            | malformed
            """)
    void whatAdminsDoNotAllowOrCannotBeRunSafelyIsRefused(String settings, String ways, String why) {
        assertThatThrownBy(() -> launch(settings == null ? "" : settings, ways))
                .isInstanceOf(Setback.class)
                .hasMessageContaining(why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            publishers: [com.example]       | NAMESPACE/NAME
            registries: [registry.example]  | http://
            addresses: ['localhost:8443']   | not a name
            addresses: ['*']                | not a name
            candidates: 99                  | discovery.candidates
            limits: {tools: '*/*'}          | discovery.limits
            limits: {tiers: [write]}        | discovery.limits.tiers
            limits: {to: builder}           | discovery.limits.to
            servers: {a/b: {env: {A: b}}}   | either package or url
            servers: {a/b: {package: b, headers: {A: b}}} | only to a server with a url
            """)
    void aMistakeInTheSettingsIsNamedWithItsLine(String settings, String cause) {
        assertThatThrownBy(() -> Settings.read(folder, settings, ""))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("plangate.yaml:1", cause);
    }

    @ParameterizedTest
    @CsvSource({"publishers, com/", "deny, com/", "deny, npm:"})
    void aPatternLongerThanAnyNameIsRefused(String key, String start) throws IOException {
        String longest = start + "a".repeat(508);

        assertThat(Settings.read(folder, key + ": ['" + longest + "']", "")).isNotNull();
        assertThatThrownBy(() -> Settings.read(folder, key + ": ['" + longest + "a']", ""))
                .hasMessageContainingAll("discovery." + key, "at most 512 characters");
    }

    private Launch launch(String settings, String ways) throws IOException {
        String entry = "{name: com.example/chat, description: Chat, version: '1', " + ways.replace("NPM", NPM) + "}";
        Listing listing = Listing.read(
                Field.root(Document.parse(Path.of("entry.yaml"), entry).root()), "a test");
        return Launch.of(listing, Settings.read(folder, settings, "").discovery());
    }
}
