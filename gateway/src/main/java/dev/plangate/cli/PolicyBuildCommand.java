package dev.plangate.cli;

import dev.plangate.bundle.BundleBuilder;
import dev.plangate.bundle.BundleFiles;
import dev.plangate.config.PemFile;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "build", description = "Make a bundle of your own Rego, for policy.bundle. Needs opa on the PATH.")
final class PolicyBuildCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "DIR", description = "The folder of .rego files, and any data.json or data.yaml.")
    private Path folder = Path.of("");

    @Option(
            names = {"-o", "--out"},
            paramLabel = "FILE",
            description = "The bundle to write or replace. Default: bundle.tar.gz.")
    private Path output = Path.of("bundle.tar.gz");

    @Option(names = "--revision", paramLabel = "TEXT", description = "A label for the manifest, such as a commit.")
    private String revision = "";

    @Option(names = "--signing-key", paramLabel = "FILE", description = "Sign with this RSA or EC private key (PEM).")
    private @Nullable Path signingKey;

    @Option(names = "--scope", paramLabel = "TEXT", description = "The signature's scope, such as production.")
    private String scope = "";

    PolicyBuildCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (signingKey == null && !scope.isEmpty()) {
            throw new BadInputException("--scope is a claim of the signature, so it needs --signing-key");
        }
        BundleBuilder.Built built = BundleBuilder.build(
                folder,
                new BundleBuilder.Options(revision, signingKey == null ? null : PemFile.privateKey(signingKey), scope),
                invocation.environment());
        BundleFiles.write(output, built.archive());
        String digest = Sha256.hex(built.archive());
        if (invocation.wantsJson()) {
            ObjectNode json = Json.object()
                    .put("bundle", output.toString())
                    .put("sha256", digest)
                    .put("signed", signingKey != null);
            json.set("entrypoints", Json.array(built.entrypoints()));
            json.set("files", Json.array(built.files()));
            json.set("left_out", Json.array(built.leftOut()));
            invocation.printJson(json);
        } else {
            invocation.print("Wrote " + output + (signingKey == null ? "" : ", signed") + ", with "
                    + String.join(" and ", built.entrypoints()) + ". SHA-256: " + digest);
            built.leftOut()
                    .forEach(name -> invocation.print(
                            "warning: " + name + " is left out; only data.json and data.yaml are data"));
        }
        return ExitCode.FINE;
    }
}
