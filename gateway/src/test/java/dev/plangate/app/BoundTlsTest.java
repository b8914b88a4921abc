package dev.plangate.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.config.Credential;
import dev.plangate.testing.Certificates;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoundTlsTest {
    @Test
    void aLinkUsesANameThatTheCertificateHolds(@TempDir Path folder) {
        Credential certificate = new Certificates(folder, "ca")
                .issue("server", "DNS:*.corp.test,DNS:gateway.test,IP:10.1.2.3")
                .load();

        assertThat(Bound.certifiedName(certificate, "127.0.0.1", false)).isEqualTo("gateway.test");
        assertThat(Bound.certifiedName(certificate, "10.1.2.3", false)).isEqualTo("10.1.2.3");
        assertThat(Bound.certifiedName(certificate, "edge.corp.test", false)).isEqualTo("edge.corp.test");
        assertThat(Bound.certifiedName(certificate, "127.0.0.1", true)).isEqualTo("127.0.0.1");
    }
}
