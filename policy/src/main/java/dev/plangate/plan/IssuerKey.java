package dev.plangate.plan;

import com.nimbusds.jose.JWSAlgorithm;
import dev.plangate.document.Sha256;
import dev.plangate.key.VerifyingKey;
import java.math.BigInteger;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;

/** A public key and the one algorithm it serves. Bouncy Castle verifies over ten times faster than the JDK. */
sealed interface IssuerKey {
    JWSAlgorithm algorithm();

    boolean verifies(byte[] message, byte[] signature);

    record Edwards(VerifyingKey key) implements IssuerKey {
        @Override
        public JWSAlgorithm algorithm() {
            return JWSAlgorithm.EdDSA;
        }

        @Override
        public boolean verifies(byte[] message, byte[] signature) {
            return key.verifies(message, signature);
        }
    }

    record P256(ECPublicKeyParameters key) implements IssuerKey {
        private static final int SCALAR_BYTES = 32;

        /** Throws {@link IllegalArgumentException} for a point that is not on the curve. */
        static P256 at(BigInteger x, BigInteger y) {
            X9ECParameters curve = CustomNamedCurves.getByName("secp256r1");
            return new P256(
                    new ECPublicKeyParameters(curve.getCurve().validatePoint(x, y), new ECDomainParameters(curve)));
        }

        @Override
        public JWSAlgorithm algorithm() {
            return JWSAlgorithm.ES256;
        }

        @Override
        public boolean verifies(byte[] message, byte[] signature) {
            if (signature.length != 2 * SCALAR_BYTES) {
                return false;
            }
            ECDSASigner ecdsa = new ECDSASigner();
            ecdsa.init(false, key);
            return ecdsa.verifySignature(
                    Sha256.of(message),
                    new BigInteger(1, signature, 0, SCALAR_BYTES),
                    new BigInteger(1, signature, SCALAR_BYTES, SCALAR_BYTES));
        }
    }
}
