package dev.plangate.cli;

import dev.plangate.config.Names;
import dev.plangate.config.OfflineSettings;
import dev.plangate.config.SigningKeys;
import dev.plangate.decision.TokenNames;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Document;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.key.KeyRing;
import dev.plangate.plan.PlanDraft;
import dev.plangate.plan.PlanSigner;
import dev.plangate.plan.Step;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sign", description = "Sign a plan file with the gateway's key, and print its token.")
final class PlanSignCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "FILE", description = "The plan, in JSON or YAML.")
    private Path file = Path.of("");

    @Option(names = "--agent", paramLabel = "NAME", required = true, description = "The agent that may use the plan.")
    private String agent = "";

    @Option(
            names = "--id",
            paramLabel = "ID",
            description = "The plan's id (default: a random one). Uses and revocation are kept by id.")
    private @Nullable String id;

    @Option(
            names = "--approver",
            paramLabel = "NAME",
            description = "Who approved the plan, for the audit log (default: local:USER, your login name).")
    private String approver = "local:" + System.getProperty("user.name");

    PlanSignCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        OptionValues.check("--agent", agent, Names::read);
        OptionValues.check("--id", id, Names::read);
        OptionValues.check("--approver", approver, Names::read);
        OfflineSettings settings = invocation.offlineSettings();
        PlanDraft draft = Document.load(file).read(plan -> PlanDraft.read(plan, settings.planLimits()));
        PlanSigner.Issued issued = sign(draft, settings);
        if (invocation.wantsJson()) {
            invocation.printJson(Json.object()
                    .put("token", issued.token())
                    .put("id", issued.id())
                    .put("expires", issued.expiry().toString()));
        } else {
            invocation.out().println(issued.token());
        }
        if (issued.token().length() > settings.limits().headerBytes()) {
            invocation.warn("the token is longer than limits.header_bytes; send it in params._meta");
        }
        if (TokenNames.issuerOf(agent) == null) {
            noteIfUnknown("agent", agent, settings.agentNames());
        }
        draft.plan().steps().stream()
                .map(Step::server)
                .distinct()
                .forEach(server -> noteIfUnknown("server", server, settings.serverNames()));
        return ExitCode.FINE;
    }

    /** Only a note, because a signer's configuration need not list everything that the gateway's does. */
    private void noteIfUnknown(String kind, String name, List<String> known) {
        if (!known.isEmpty() && !known.contains(name)) {
            invocation.warn(
                    "the configuration has no " + kind + " " + SafeText.quote(name) + Spelling.suggestion(name, known));
        }
    }

    private PlanSigner.Issued sign(PlanDraft draft, OfflineSettings settings) {
        KeyRing key = SigningKeys.loadOrCreate(settings.signingKey());
        try {
            PlanSigner signer = new PlanSigner(settings.name(), key);
            return id == null
                    ? signer.sign(draft, agent, approver, Instant.now())
                    : signer.sign(draft, id, agent, approver, Instant.now());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(file, "cannot sign: " + e.getMessage());
        }
    }
}
