package dev.plangate.provenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.IDN;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Looks a value up among the marks that {@link Mentions} made. Each answer is the source, or null. */
final class Mentioned {
    /** A diff's signs, a bullet and a mention stand close before a value, and so are part of its first atom. */
    private static final List<String> SIGNS = List.of("+", "-", "@");

    private static final int MOST_LABELS = 8;

    /** Such as {@code .com.au}, which names no host. */
    private static final int LONGEST_SUFFIX = 7;

    private final Ledger ledger;
    private final Marker marker;

    Mentioned(Ledger ledger) {
        this.ledger = ledger;
        this.marker = ledger.marker();
    }

    /** By its last two segments, also as a query string spells them. */
    @Nullable
    Source path(String path) {
        Source source = lastSegments(path);
        return source != null || !path.contains(" ") ? source : lastSegments(path.replace(' ', '+'));
    }

    /** As {@link #path}; but text calls the home folder {@code ~} or {@code $HOME}. */
    @Nullable
    Source path(String path, @Nullable String home) {
        Source source = path(path);
        if (source == null && home != null && path.lastIndexOf('/') == home.length() && path.startsWith(home)) {
            source = path("~" + path.substring(home.length()));
            return source != null ? source : path("$HOME" + path.substring(home.length()));
        }
        return source;
    }

    private @Nullable Source lastSegments(String path) {
        int end = path.endsWith("/") ? path.length() - 1 : path.length();
        int slash = path.lastIndexOf('/', end - 1);
        if (slash < 0) {
            return null;
        }
        String folder = path.substring(path.lastIndexOf('/', slash - 1) + 1, slash);
        Atoms name = Atoms.of(path.substring(slash + 1, end));
        Source source = inFolder(folder, name.fromHere());
        for (int i = 0; source == null && !folder.isEmpty() && i < SIGNS.size(); i++) {
            source = inFolder(SIGNS.get(i) + folder, name.fromHere());
        }
        return source;
    }

    private @Nullable Source inFolder(String parent, Atoms name) {
        Atoms folder = Atoms.of(parent);
        long mark = marker.exact(Marker.PATH, "");
        while (folder.advance()) {
            mark = folder.mark(marker, Marker.PATH);
        }
        int atoms = 0;
        while (atoms < Mentions.NAME_ATOMS && name.advance() && (atoms == 0 || name.mayContinueName())) {
            mark = name.mark(marker, mark);
            atoms++;
        }
        return atoms == 0 ? null : ledger.sourceOf(mark);
    }

    @Nullable
    Source resource(String value) {
        return value.contains("/") ? path(value) : name(value);
    }

    /** An address, an id or a name: it has parts that are more than common words, and all were mentioned. */
    @Nullable
    Source name(String value) {
        Source source = parts(value);
        Atoms first = Atoms.of(value);
        // With a sign before it, a common word would pass for a name.
        if (source == null && first.advance() && first.isDistinctive()) {
            for (int i = 0; source == null && i < SIGNS.size(); i++) {
                source = parts(SIGNS.get(i) + value);
            }
        }
        return source != null ? source : inItsOwnScript(value);
    }

    /** With or without {@code www}, or as one that <code>{data}.a.example</code> stands for. */
    @Nullable
    Source host(String host) {
        Source source = name(host);
        source = source != null ? source : hostOfLink(host);
        source = source != null ? source : parts(host.startsWith("www.") ? host.substring(4) : "www." + host);
        int dot = host.lastIndexOf('.');
        for (int i = 0; source == null && i < MOST_LABELS && dot > 0; i++) {
            dot = host.lastIndexOf('.', dot - 1);
            source = dot > 0 && host.length() - dot > LONGEST_SUFFIX ? parts(host.substring(dot)) : null;
        }
        return source;
    }

    /** Facts hold a domain in Punycode, and marks fold only ASCII letters. */
    private @Nullable Source inItsOwnScript(String value) {
        int domain = value.lastIndexOf('@') + 1;
        String own =
                value.contains("xn--") ? value.substring(0, domain) + IDN.toUnicode(value.substring(domain)) : value;
        if (own.chars().allMatch(c -> c < 0x80)) {
            return null;
        }
        Source source = parts(own);
        source = source != null ? source : parts(own.toLowerCase(Locale.ROOT));
        return source != null ? source : parts(own.toUpperCase(Locale.ROOT));
    }

    private @Nullable Source parts(String value) {
        Source source = null;
        Atoms atom = Atoms.of(value);
        while (atom.advance()) {
            if (atom.isDistinctive() || atom.isChannel()) {
                source = ledger.sourceOf(atom.mark(marker, atom.isDistinctive() ? Marker.ATOM : Marker.CHANNEL));
                if (source == null) {
                    return null;
                }
            }
        }
        return source;
    }

    @Nullable
    Source link(String url) {
        return ledger.sourceOf(Links.markOf(url, marker));
    }

    /** Finds one that is a common word too, such as {@code localhost}. */
    private @Nullable Source hostOfLink(String host) {
        Atoms atom = Atoms.of(host);
        return atom.advance() ? ledger.sourceOf(atom.mark(marker, Marker.ATOM)) : null;
    }

    @Nullable
    Source frontPage(String host) {
        Atoms atom = Atoms.of(host);
        return atom.advance() ? ledger.sourceOf(Links.frontPage(atom.mark(marker, Marker.ATOM), marker)) : null;
    }

    /** One command, with no chain in it. */
    @Nullable
    Source command(String command) {
        String stripped = command.strip();
        Atoms atom = Atoms.of(stripped.startsWith("./") ? stripped.substring(2) : stripped);
        long chain = Marker.COMMAND;
        int atoms = 0;
        while (atoms < Commands.ATOMS && atom.advance()) {
            chain = atom.mark(marker, chain);
            atoms++;
        }
        return atoms < 2 ? name(command) : ledger.sourceOf(chain);
    }

    /** A URL's authority without user info, and then each longer path, decoded: {@code a.org}, {@code a.org/b}. */
    static List<String> pagesOf(String url) {
        byte[] text = url.getBytes(UTF_8);
        int start = Math.min(text.length, Chars.find(text, 0, text.length, ":") + 3);
        String address = new String(text, start, Chars.find(text, start, text.length, "?#") - start, UTF_8);
        List<String> pages = new ArrayList<>();
        String page = "";
        for (String segment : address.split("/", 33)) {
            byte[] encoded = segment.getBytes(UTF_8);
            String decoded = new String(Disguises.remove(encoded, encoded.length), UTF_8);
            if (pages.isEmpty() || !decoded.isEmpty()) {
                page = pages.isEmpty() ? decoded.substring(decoded.lastIndexOf('@') + 1) : page + "/" + decoded;
                pages.add(page);
            }
        }
        return pages;
    }
}
