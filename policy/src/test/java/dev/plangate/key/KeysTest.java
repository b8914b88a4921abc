package dev.plangate.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class KeysTest {
    private static final byte[] MESSAGE = {1, 2, 3};

    private final SigningKey key = SigningKey.generate();

    @Test
    void onlyTheSignersKeyVerifiesOnlyTheSignedMessage() {
        byte[] signature = key.sign(MESSAGE);

        assertThat(key.verifyingKey().verifies(MESSAGE, signature)).isTrue();
        assertThat(key.verifyingKey().verifies(new byte[] {1, 2}, signature)).isFalse();
        assertThat(key.verifyingKey().verifies(MESSAGE, Arrays.copyOf(signature, 65)))
                .isFalse();
        assertThat(SigningKey.generate().verifyingKey().verifies(MESSAGE, signature))
                .isFalse();
    }

    @Test
    void noNonceAndNoNewDigestKeyIsUsedTwice() {
        Seal seal = new Seal(key, "p");
        DigestKeys digests = DigestKeys.generate();

        assertThat(seal.seal("c", MESSAGE)).isNotEqualTo(seal.seal("c", MESSAGE));
        assertThat(digests.isSameAs(DigestKeys.generate())).isFalse();
        assertThat(digests.isSameAs(digests)).isTrue();
    }

    @Test
    void anEmptyValueCanBeSealed() {
        Seal seal = new Seal(key, "p");

        assertThat(seal.open("c", seal.seal("c", new byte[0]))).contains(new byte[0]);
    }

    @Test
    void theJwksKeepsWithdrawnKeysApart() {
        SigningKey next = SigningKey.generate();
        KeySet set = Rotation.withdraw(
                Rotation.promote(Rotation.stage(key.keys(), next), Instant.EPOCH),
                key.verifyingKey().id(),
                Instant.EPOCH);

        assertThat(set.toJwks().path("keys"))
                .containsExactly(next.verifyingKey().toJwk());
        assertThat(set.toJwks().path("withdrawn"))
                .containsExactly(key.verifyingKey().toJwk());
    }

    @Test
    void aFileThatWasJoinedByHandIsRefused() {
        String staged = Rotation.stage(key.keys(), SigningKey.generate()).toPem();

        assertThatThrownBy(() -> KeySet.fromPem(staged + SigningKey.generate().toPem()))
                .hasMessageContaining("more than two private keys");
        assertThatThrownBy(() -> KeySet.fromPem(staged + staged.substring(staged.lastIndexOf("-----BEGIN"))))
                .hasMessageContaining("damaged digest keys");
        assertThatThrownBy(() -> KeySet.fromPem("text")).hasMessageContaining("no PEM block");
    }
}
