package dev.plangate.config;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Supplier;

/** A certificate chain and its key. Settings hold the paths alone, since the files are renewed while a gateway runs. */
public record CertificateFiles(Path certificate, Path key) {

    static CertificateFiles read(Field tls, ConfigurationFile file) {
        CertificateFiles files =
                new CertificateFiles(certificates(tls.get("certificate"), file), path(tls.get("key"), file));
        check(tls.get("key"), files::load);
        return files;
    }

    /** The path of a file that holds at least one certificate. */
    static Path certificates(Field field, ConfigurationFile file) {
        Path path = path(field, file);
        check(field, () -> PemFile.certificates(path));
        return path;
    }

    /** Blocks. Throws {@link BadInputException}. */
    public Credential load() {
        List<X509Certificate> chain = PemFile.certificates(certificate);
        PrivateKey privateKey = PemFile.privateKey(key);
        if (!arePair(privateKey, chain.get(0).getPublicKey())) {
            throw new BadInputException(key, "this is not the key of the first certificate in " + certificate);
        }
        return new Credential(certificate, chain, privateKey);
    }

    private boolean arePair(PrivateKey privateKey, PublicKey publicKey) {
        String algorithm = switch (privateKey.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default -> "EdDSA";
        };
        byte[] message = publicKey.getEncoded();
        byte[] proof;
        Signature signature;
        try {
            signature = Signature.getInstance(algorithm);
            signature.initSign(privateKey);
            signature.update(message);
            proof = signature.sign();
        } catch (GeneralSecurityException e) {
            throw new BadInputException(key, "Java cannot sign with this key; use RSA, P-256, P-384, P-521 or Ed25519");
        }
        try {
            signature.initVerify(publicKey);
            signature.update(message);
            return signature.verify(proof);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** A pasted key must not be taken for a path, which messages show. */
    private static Path path(Field field, ConfigurationFile file) {
        if (field.text().contains("-----BEGIN")) {
            throw field.error("expected the path of a PEM file, not its text");
        }
        return file.ownPath(field);
    }

    private static void check(Field field, Supplier<?> loading) {
        try {
            var unused = loading.get();
        } catch (BadInputException e) {
            throw field.error(e.getMessage());
        }
    }
}
