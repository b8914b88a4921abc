package dev.plangate.review.report;

import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.document.Sha256;
import dev.plangate.document.Spelling;
import dev.plangate.review.Review;
import dev.plangate.review.rule.Rule;
import dev.plangate.review.rule.Rulebook;
import dev.plangate.review.text.Evidence;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Accepted findings. Each is bound to its subject's digest, so any change to the subject brings the finding back. */
public final class Waivers {

    private record Key(String tool, String rule, String digest) {}

    private final Map<Key, String> reasons = new LinkedHashMap<>();

    private Waivers(Field root) {
        Field list = root.node().isArray() ? root : root.allowOnly("waivers").get("waivers");
        for (Field waiver : list.items()) {
            waiver.allowOnly("tool", "rule", "digest", "reason");
            Field reason = waiver.get("reason");
            if (reason.or("", Field::text).isBlank()) {
                throw reason.error("a waiver needs a reason; say why the finding is accepted");
            }
            reasons.put(
                    new Key(waiver.get("tool").text(), rule(waiver.get("rule")), digest(waiver.get("digest"))),
                    Evidence.name(reason.text().strip()));
        }
    }

    /** Throws {@code BadInputException}. */
    public static Waivers read(Document file) {
        return file.read(Waivers::new);
    }

    public Report applyTo(Report report) {
        Set<Key> used = new HashSet<>();
        List<Review> reviews = new ArrayList<>();
        for (Review review : report.reviews()) {
            reviews.add(review.withFindings(finding -> {
                Key key = new Key(review.name(), finding.rule().id(), review.digest());
                String reason = reasons.get(key);
                used.add(key);
                return reason == null ? finding : finding.waived(reason);
            }));
        }
        Map<String, Set<String>> digests = reviews.stream()
                .collect(Collectors.groupingBy(Review::name, Collectors.mapping(Review::digest, Collectors.toSet())));
        List<String> stale = reasons.keySet().stream()
                .filter(key -> !used.contains(key))
                .map(key -> key.rule() + " for " + Evidence.name(key.tool()) + ": "
                        + whyStale(key, digests.getOrDefault(key.tool(), Set.of())))
                .toList();
        return new Report(report.source(), List.copyOf(reviews), report.errors(), report.notes(), stale);
    }

    private static String whyStale(Key key, Set<String> digests) {
        if (digests.isEmpty()) {
            return "nothing of that name was reviewed; remove the waiver";
        }
        return digests.contains(key.digest())
                ? "the rule no longer triggers; remove the waiver"
                : "it has changed, and its digest is now " + digests.iterator().next() + "; read it again";
    }

    private static String rule(Field field) {
        String id = field.text().strip().toUpperCase(Locale.ROOT);
        if (Rulebook.find(id).isEmpty()) {
            List<String> known = Rulebook.rules().stream().map(Rule::id).toList();
            throw field.error("there is no rule " + SafeText.quote(id) + Spelling.suggestion(id, known));
        }
        return id;
    }

    private static String digest(Field field) {
        String digest = field.node().stringValue("").strip().toLowerCase(Locale.ROOT);
        if (!Sha256.isHex(digest)) {
            throw field.error("expected the tool's digest, 64 hex digits, as `review --format json` gives it");
        }
        return digest;
    }
}
