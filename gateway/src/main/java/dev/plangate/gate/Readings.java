package dev.plangate.gate;

import dev.plangate.config.ServerSettings;
import dev.plangate.facts.Call;
import dev.plangate.facts.CallCost;
import dev.plangate.store.CallKey;
import dev.plangate.telemetry.Stage;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** The gate's stage that makes a {@link Reading} of a call: on a worker, if that is costly or touches the disk. */
final class Readings {
    private final Backstage backstage;
    private final Rounds rounds;
    private final ArgumentTrees trees;

    Readings(Backstage backstage, Rounds rounds) {
        this.backstage = backstage;
        this.rounds = rounds;
        this.trees = new ArgumentTrees(
                Runtime.getRuntime().maxMemory(),
                backstage.rules().get().configuration().limits().requestBytes());
    }

    CompletableFuture<Reading> of(Passage passage, Toolbox.Resolved resolved, Coverage.InPlay inPlay) {
        passage.enter(Stage.CHECK);
        JsonNode small = Arguments.areLarge(passage.request().params()) ? null : parse(passage);
        boolean costly = small == null || CallCost.isHigh(resolved.tool(), small);
        boolean slow =
                costly || inPlay.touchesDisk(resolved.tool(), resolved.server().paths());
        Supplier<Reading> reading =
                () -> read(passage, resolved, inPlay, small != null ? small : parse(passage), costly);
        return passage.resume(backstage.workers().runIf(slow, reading));
    }

    private JsonNode parse(Passage passage) {
        return trees.parse(passage.sender().agent().name(), passage.request().params(), passage::holdTree);
    }

    private Reading read(
            Passage passage, Toolbox.Resolved resolved, Coverage.InPlay inPlay, JsonNode arguments, boolean costly) {
        ServerSettings server = resolved.server();
        Map<String, String> headers =
                Arguments.mirrored(passage.sender(), resolved.entry().mirrored(), arguments);
        CallKey key = passage.noteArguments(resolved.tool(), arguments, backstage.digests());
        rounds.resumeIfParked(passage, key.digest());
        Call call = Checks.read(passage.rules(), resolved.access(), arguments, server.paths(), passage::noteFacts);
        Coverage coverage = new Coverage(
                inPlay,
                call,
                server,
                passage.trail().stepResults(),
                backstage.clock().instant());
        return new Reading(resolved, call, key, headers, coverage, costly);
    }
}
