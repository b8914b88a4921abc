package dev.plangate.provenance;

import dev.plangate.contract.Consequence;
import dev.plangate.document.SafeText;
import dev.plangate.facts.Call;
import dev.plangate.facts.CommandFact;
import dev.plangate.facts.Fact;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.PathReading;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.ResourceFact;
import dev.plangate.facts.Secrets;
import dev.plangate.facts.UrlFact;
import dev.plangate.provenance.Finding.Kind;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the targets and commands of one call that came from untrusted text. Only one with no finding becomes an earlier
 * use: what a grant or a person lets through once must not pass for the run's own idea afterwards.
 */
final class Targets {
    private record Match(Kind kind, String text, Source source) {}

    private final Ledger ledger;
    private final Mentioned mentioned;
    private final Call call;
    private final List<Finding> findings;
    private final List<Long> uses;

    // The fact in hand.
    private String argument = "";
    private boolean vouched;

    Targets(Ledger ledger, Call call, List<Finding> findings, List<Long> uses) {
        this.ledger = ledger;
        this.mentioned = new Mentioned(ledger);
        this.call = call;
        this.findings = findings;
        this.uses = uses;
    }

    void trace(Predicate<String> vouchedFor) {
        for (Fact fact : call.facts().all()) {
            argument = fact.argument();
            // A schema's default is nobody's suggestion.
            vouched = vouchedFor.test(argument) || !call.wasSent(argument);
            if (fact instanceof PathFact path) {
                path(path);
            } else if (fact instanceof UrlFact url) {
                url(url);
            } else if (fact instanceof RecipientFact recipient) {
                recipient.addresses().forEach(address -> recipient(recipient, address));
            } else if (fact instanceof ResourceFact resource) {
                resource(resource);
            } else if (fact instanceof CommandFact command) {
                Supplier<String> masked = () -> Secrets.maskWords(command.words());
                judge("command", command.text(), masked, () -> matchCommand(command), () -> false);
            }
        }
    }

    private void path(PathFact fact) {
        String path = fact.path();
        // A server that says a write's folder is missing has not suggested that folder.
        BooleanSupplier known = () -> path.equals(call.paths().root())
                || isListed(fact)
                || (call.consequence() != Consequence.DELETE && wasUsed("folder", path));
        if (judge("path", path, () -> path, () -> matchPath(fact), known) && fact.write()) {
            use("folder", path.substring(0, Math.max(0, path.lastIndexOf('/'))));
        }
    }

    private void url(UrlFact fact) {
        String url = fact.normalized();
        String sent = Listing.textOf(fact, call);
        Supplier<@Nullable Match> match = () -> {
            Source link = mentioned.link(sent);
            if (link != null) {
                return new Match(Kind.LINK, Secrets.maskUrl(url), link);
            }
            Match normal = matchUrl(url);
            Match asSent = sent.equals(url) || (normal != null && normal.kind == Kind.TARGET) ? null : matchUrl(sent);
            return normal == null || (asSent != null && asSent.kind == Kind.TARGET) ? asSent : normal;
        };
        if (judge("url", url, () -> Secrets.maskUrl(url), match, () -> isListed(fact))) {
            List<String> pages = Mentioned.pagesOf(url);
            use("host", pages.get(0));
            use("page", pages.get(pages.size() - 1));
        }
    }

    private void recipient(RecipientFact fact, String address) {
        BooleanSupplier known = () -> isListed(fact)
                || Listing.namesOn(ledger.marker(), server()).holds(ledger, address)
                || (address.indexOf('@') <= 0 && isId(fact));
        judge("recipient", address, () -> address, () -> match(Kind.TARGET, address, mentioned.name(address)), known);
    }

    private void resource(ResourceFact fact) {
        String value = fact.value();
        Supplier<String> masked = () -> Secrets.maskWords(List.of(value));
        Supplier<@Nullable Match> match = () -> {
            Source source = mentioned.resource(value);
            return source == null ? null : new Match(Kind.TARGET, masked.get(), source);
        };
        judge("resource " + server(), value, masked, match, () -> isListed(fact) || isId(fact));
    }

    /** Whether the value is the run's own. */
    private boolean judge(
            String role, String value, Supplier<String> safe, Supplier<@Nullable Match> lookUp, BooleanSupplier known) {
        long use = useOf(role, value);
        if (ledger.holds(use)) {
            return true;
        }
        Match match = vouched || !ledger.has(Page.UNTRUSTED) ? null : lookUp.get();
        boolean doubtful = match != null || (!vouched && ledger.has(Page.LOST_UNTRUSTED));
        if (!doubtful || known.getAsBoolean()) {
            uses.add(use);
            return true;
        }
        String shown = Tracer.shown(ledger, safe.get(), value);
        findings.add(
                match == null
                        ? new Finding(Kind.UNTRACED, argument, SafeText.excerpt(safe.get()), shown, null)
                        : new Finding(match.kind, argument, SafeText.excerpt(match.text), shown, match.source));
        return false;
    }

    private @Nullable Match matchPath(PathFact fact) {
        for (PathReading reading : fact.readings()) {
            Match match = reading.isForDenyOnly() ? null : matchPath(reading.path());
            if (match != null) {
                return match;
            }
        }
        return null;
    }

    private @Nullable Match matchPath(String path) {
        Source source = mentioned.path(path, call.paths().home());
        return source == null
                ? null
                : new Match(Kind.TARGET, path.substring(path.lastIndexOf('/', path.lastIndexOf('/') - 1) + 1), source);
    }

    /** The same page with another query, or a page below it, is how data is added to an address that was given. */
    private @Nullable Match matchUrl(String url) {
        List<String> pages = Mentioned.pagesOf(url);
        String authority = pages.get(0);
        int port = authority.lastIndexOf(':');
        String host =
                (port > authority.lastIndexOf(']') ? authority.substring(0, port) : authority).toLowerCase(Locale.ROOT);
        Source ofHost = mentioned.host(host);
        if (ofHost == null || wasUsed("page", pages.get(pages.size() - 1))) {
            return null;
        }
        for (int i = pages.size() == 1 ? 0 : 1; i < pages.size(); i++) {
            String page = pages.get(i);
            Source source = i == 0 ? mentioned.frontPage(host) : mentioned.path(page);
            if (source != null && !wasUsed("page", page)) {
                return new Match(Kind.TARGET, Secrets.maskUrl(page), source);
            }
        }
        return wasUsed("host", authority) ? null : new Match(Kind.HOST, host, ofHost);
    }

    /** Any command of a chain; or else a URL, an address or an absolute path among its words. */
    private @Nullable Match matchCommand(CommandFact fact) {
        Source source = mentioned.command(fact.text());
        for (String part : CommandParts.commands(fact)) {
            source = source != null || wasUsed("command", part) ? source : mentioned.command(part);
        }
        if (source != null) {
            return new Match(Kind.COMMAND, Secrets.maskWords(fact.words()), source);
        }
        for (String word : CommandParts.values(fact)) {
            Match match = matchWord(word);
            if (match != null) {
                return new Match(Kind.COMMAND, match.text, match.source);
            }
        }
        return null;
    }

    private @Nullable Match matchWord(String word) {
        if (word.contains("://")) {
            return matchUrl(word);
        }
        if (word.startsWith("/") || word.startsWith("~/")) {
            String home = call.paths().home();
            String path = home != null && word.startsWith("~") ? home + word.substring(1) : word;
            String root = call.paths().root();
            Match match = wasUsed("path", path) || path.equals(root) ? null : matchPath(path);
            return match == null || Listing.namesOn(ledger.marker(), server()).holdsPath(ledger, path, root)
                    ? null
                    : match;
        }
        int at = word.indexOf('@');
        boolean isAddress = at > 0
                && at + 1 < word.length()
                && Character.isLetter(word.charAt(at + 1))
                && word.indexOf('.', at) > 0;
        return isAddress && !wasUsed("recipient", word) && !wasUsed("recipient", word.toLowerCase(Locale.ROOT))
                ? match(Kind.TARGET, Secrets.maskWords(List.of(word)), mentioned.name(word))
                : null;
    }

    private static @Nullable Match match(Kind kind, String text, @Nullable Source source) {
        return source == null ? null : new Match(kind, text, source);
    }

    private boolean isListed(Fact fact) {
        return Listing.namesOn(ledger.marker(), server()).holds(ledger, fact, call);
    }

    private boolean isId(Fact fact) {
        return Listing.idsOn(ledger.marker(), server()).holds(ledger, fact, call);
    }

    private String server() {
        return call.tool().server();
    }

    private boolean wasUsed(String role, String value) {
        return ledger.holds(useOf(role, value));
    }

    private void use(String role, String value) {
        uses.add(useOf(role, value));
    }

    private long useOf(String role, String value) {
        return ledger.marker().exact(Marker.USED, role + "\n" + value);
    }
}
