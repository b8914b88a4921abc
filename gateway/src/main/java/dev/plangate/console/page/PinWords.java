package dev.plangate.console.page;

import dev.plangate.approval.Choice;
import dev.plangate.approval.QueueItem;
import dev.plangate.catalog.History;
import dev.plangate.catalog.PinKind;
import dev.plangate.document.WireNames;
import dev.plangate.review.Finding;
import dev.plangate.store.StoredPins;
import java.util.List;

/** What the templates of pins need worked out. */
final class PinWords {
    private static final int SHORT_DIGEST = 12;

    private PinWords() {}

    static String title(String name) {
        return switch (PinKind.of(name)) {
            case TOOL -> name;
            case INSTRUCTIONS -> "Instructions";
            case PROMPT -> "Prompt " + name.substring(name.indexOf('/') + 1);
        };
    }

    static String versionsLink(Frame frame, String server, String name) {
        return frame.root() + "pins/" + server + "/versions?tool=" + Words.inLink(name);
    }

    static String shortened(String digest) {
        return digest.substring(0, Math.min(SHORT_DIGEST, digest.length()));
    }

    static String state(History history, StoredPins.Version version) {
        String offer = history.offered(version).isPresent() ? "On offer. " : "";
        if (version.approved() != null) {
            return offer + "Approved by " + version.approved().by() + ".";
        }
        if (version.denied() != null) {
            return offer + "Denied by " + version.denied().by() + ".";
        }
        return offer + (version.terms() == null ? "Not approved." : "No longer approved.");
    }

    static String tone(Finding finding) {
        return finding.rule().blocks() ? "grave" : "caution";
    }

    static String label(Finding finding) {
        return finding.rule().blocks() ? "Blocks" : WireNames.of(finding.rule().severity());
    }

    static long approvable(List<QueueItem.OfferedTool> items) {
        return items.stream()
                .filter(item -> item.answers().contains(Choice.APPROVE))
                .count();
    }
}
