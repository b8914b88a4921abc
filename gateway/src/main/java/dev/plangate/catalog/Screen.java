package dev.plangate.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.advice.Screener;
import dev.plangate.contract.Contract;
import dev.plangate.contract.Contracts;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.document.Resources;
import dev.plangate.document.Sha256;
import dev.plangate.grant.PolicyRules;
import dev.plangate.protocol.Mcp;
import dev.plangate.review.Review;
import dev.plangate.review.Reviewer;
import dev.plangate.review.Verdict;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reviews what one server offers, when first asked, and remembers the result. Safe for any thread but an event loop. */
final class Screen {
    private static final int REMEMBERED = 50_000;

    /** Changes when the rules may have. A version that this rulebook has cleared is not reviewed at each start. */
    static final String RULEBOOK = rulebook();

    private record Context(Reviewer reviewer, Cache<String, Review> reviews) {}

    private final String server;
    private final Supplier<List<String>> otherTools;
    /** By digest: a block depends on the text alone, so it outlasts the context. */
    private final Cache<String, Boolean> blocks = cache();

    private DeclaredContracts declared = DeclaredContracts.NONE;
    private @Nullable PolicyRules rules;
    private List<String> ownTools = List.of();
    private @Nullable Context context;
    private volatile @Nullable Opinions opinions;

    Screen(String server, Supplier<List<String>> otherTools) {
        this.server = server;
        this.otherTools = otherTools;
    }

    synchronized void adopt(DeclaredContracts contracts, @Nullable PolicyRules policy) {
        declared = contracts;
        rules = policy;
        context = null;
    }

    /** Null for no screener. */
    synchronized Screen consulting(@Nullable Screener screener) {
        Opinions before = opinions;
        if (screener != null && before != null) {
            before.adopt(screener);
        } else {
            opinions = screener == null ? null : new Opinions(screener);
        }
        return this;
    }

    @Nullable
    Opinions opinions() {
        return opinions;
    }

    /** Gives whether these are other names than before. */
    synchronized boolean among(List<String> names) {
        if (names.equals(ownTools)) {
            return false;
        }
        ownTools = names;
        context = null;
        return true;
    }

    /** For when another server's names have changed. */
    synchronized void forget() {
        context = null;
    }

    boolean blocks(Tool tool) {
        String digest = tool.definition().digest();
        Boolean known = blocks.getIfPresent(digest);
        if (known == null) {
            known = computed(tool).verdict() == Verdict.BLOCK;
            blocks.put(digest, known);
        }
        Opinions second = opinions;
        return known || (second != null && second.block(tool));
    }

    Review review(Tool tool) {
        Opinions second = opinions;
        return second == null ? computed(tool) : second.addTo(computed(tool), tool);
    }

    private Review computed(Tool tool) {
        Context now = context();
        JsonNode json = tool.definition().json();
        return now.reviews.get(tool.name() + "/" + tool.revision(), key -> switch (PinKind.of(tool.name())) {
            case TOOL -> now.reviewer.tool(tool);
            case PROMPT -> now.reviewer.prompt(json);
            case INSTRUCTIONS ->
                now.reviewer.instructions(json.path("instructions").asString(""));
        });
    }

    /** A kept version. Without the {@code contract} that it had, it gets the one that it would have now. */
    Comparison.Side side(String name, String definition, @Nullable String contract) {
        Tool tool = tool(PinKind.definition(name, Json.parse(definition)), declared());
        return new Comparison.Side(
                tool.definition(), contract == null ? tool.contract().toJson() : Json.parse(contract), review(tool));
    }

    /** For a definition on its own. A text has no contract to declare. */
    Tool tool(ToolDefinition definition, DeclaredContracts contracts) {
        boolean isTool = PinKind.of(definition.name()) == PinKind.TOOL;
        return Tool.of(
                server, definition, isTool ? Contracts.of(server, definition, contracts) : Contract.undeclared(server));
    }

    private synchronized DeclaredContracts declared() {
        return declared;
    }

    private synchronized Context context() {
        if (context == null) {
            Reviewer reviewer = Reviewer.of(server).among(ownTools, otherTools.get());
            context = new Context(rules == null ? reviewer : reviewer.under(rules), cache());
        }
        return context;
    }

    private static <V> Cache<String, V> cache() {
        return Caffeine.newBuilder()
                .maximumSize(REMEMBERED)
                .executor(Runnable::run)
                .build();
    }

    private static String rulebook() {
        StringBuilder parts = new StringBuilder(Json.text(Mcp.implementation()));
        for (String name : List.of("rules.yaml", "phrases.yaml", "concepts.yaml")) {
            parts.append(Sha256.hex(Resources.bytes(Reviewer.class, name)));
        }
        return Sha256.hex(parts.toString()).substring(0, 16);
    }
}
