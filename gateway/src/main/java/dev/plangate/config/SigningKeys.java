package dev.plangate.config;

import dev.plangate.document.BadInputException;
import dev.plangate.document.TextFile;
import dev.plangate.key.SigningKey;
import java.io.IOException;
import java.nio.file.Files;

/** Loads the gateway's signing key. Every failure is a {@link BadInputException} that names the file. */
public final class SigningKeys {
    private SigningKeys() {}

    public static SigningKey load(SigningKeyFile file) {
        try {
            return SigningKey.fromPem(TextFile.read(file.path()));
        } catch (IllegalArgumentException e) {
            throw new BadInputException(file.path(), 1, "the signing key file " + e.getMessage());
        }
    }

    /** Makes the default key when it is missing. Processes that race all end up with the same key. */
    public static SigningKey loadOrCreate(SigningKeyFile file) {
        if (!file.isConfigured() && !Files.exists(file.path())) {
            try {
                PrivateFiles.create(file.path(), SigningKey.generate().toPem());
            } catch (IOException e) {
                if (!Files.exists(file.path())) {
                    throw BadInputException.cannot("create the signing key", file.path(), e);
                }
            }
        }
        return load(file);
    }
}
