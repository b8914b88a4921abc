package dev.plangate.cli;

import dev.plangate.audit.AuditKeys;
import dev.plangate.audit.AuditVerifier;
import dev.plangate.audit.ExportLines;
import dev.plangate.audit.StreamedLines;
import dev.plangate.audit.Verification;
import dev.plangate.audit.WholeLog;
import dev.plangate.audit.Witness;
import dev.plangate.config.SigningKeys;
import dev.plangate.document.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "verify", description = "Check the hashes and signatures of the store's log, or of an export.")
final class AuditVerifyCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "An export (default: the store).")
    private @Nullable Path export;

    @Option(
            names = "--jwks",
            paramLabel = "FILE",
            description =
                    "Trust these public keys instead of the signing key. With an export, no configuration is needed.")
    private @Nullable Path jwks;

    @Option(
            names = "--against",
            paramLabel = "COPY",
            description = "Fail if the log lacks a signed record of this stream or earlier export. May be repeated.")
    private List<Path> copies = new ArrayList<>();

    @Option(
            names = "--streamed",
            description = "FILE is a stream: pass over exact repeats, and lines that are no records.")
    private boolean streamed;

    AuditVerifyCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        if (streamed && export == null) {
            throw new BadInputException("--streamed needs the FILE that the stream wrote.");
        }
        return export == null
                ? AuditCommand.withLog(
                        invocation.offlineSettings(),
                        log -> verify(verifier -> WholeLog.forEach(log, verifier::accept)))
                : verifyExport(export);
    }

    private int verifyExport(Path file) {
        return verify(verifier ->
                ExportLines.forEach(file, streamed ? new StreamedLines(verifier::accept) : verifier::accept));
    }

    /** The copies are read first, so that a running gateway's store holds all that they do. */
    private int verify(Consumer<AuditVerifier> feed) {
        AuditKeys keys = jwks != null
                ? AuditKeys.read(jwks)
                : AuditKeys.of(SigningKeys.load(invocation.offlineSettings().signingKey()));
        Witness witness = new Witness(keys);
        copies.forEach(copy -> ExportLines.forEach(copy, witness::accept));
        if (!copies.isEmpty() && witness.chains() == 0) {
            throw new BadInputException(
                    copies.get(0), "holds no start or checkpoint that these keys signed, so it can show nothing");
        }
        AuditVerifier verifier = new AuditVerifier(keys, witness);
        feed.accept(verifier);
        Verification result = verifier.finish();
        if (export != null && result.head() == null) {
            throw new BadInputException(
                    export, "holds no audit record; expected the output of `plangate audit export`");
        }
        if (invocation.wantsJson()) {
            ObjectNode json = VerificationReport.toJson(result);
            if (!copies.isEmpty()) {
                json.putObject("against").put("chains", witness.chains()).put("passed_over", witness.passedOver());
            }
            invocation.printJson(json);
        } else {
            VerificationReport.print(result, invocation.out());
            if (!copies.isEmpty()) {
                invocation.print(VerificationReport.describe(witness));
            }
        }
        return result.isVerified() ? ExitCode.FINE : ExitCode.REFUSED;
    }
}
