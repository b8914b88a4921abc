package dev.plangate.provenance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashMap;
import java.util.Map;

/** HTML's character references: all that are numbers, and the names of those that addresses and file names hold. */
final class References {
    private static final int LONGEST = 10;
    private static final Map<String, Integer> NAMED = new HashMap<>();

    static {
        name('!', "excl quot num dollar percnt amp apos lpar rpar ast plus comma - period sol");
        name(':', "colon semi lt equals gt quest commat");
        name('[', "lsqb bsol rsqb Hat lowbar grave");
        name('{', "lcub vert rcub");
        name(
                0xA0,
                "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2"
                        + " sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute"
                        + " Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH"
                        + " Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig"
                        + " agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc"
                        + " iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute"
                        + " thorn yuml");
        name(
                0x2002,
                "ensp emsp - - - - - thinsp - - zwnj zwj lrm rlm - - - ndash mdash - - - lsquo rsquo - - ldquo rdquo");
        name(0x2026, "hellip");
    }

    private References() {}

    /** The semicolon that would close a reference whose ampersand is at {@code at}, or -1. */
    static int close(byte[] text, int at, int end) {
        int limit = Math.min(end, at + LONGEST);
        int close = Chars.find(text, at + 1, limit, ";");
        return close < limit ? close : -1;
    }

    /** The character that it stands for, or -1. */
    static int point(byte[] text, int at, int close) {
        if (close < 0) {
            return -1;
        }
        if (text[at + 1] == '#') {
            boolean hex = (text[at + 2] | 0x20) == 'x';
            return Chars.number(text, at + (hex ? 3 : 2), close, close, hex ? 16 : 10);
        }
        return NAMED.getOrDefault(new String(text, at + 1, close - at - 1, ISO_8859_1), -1);
    }

    /** Of consecutive characters; a dash passes one over. */
    private static void name(int first, String names) {
        int point = first;
        for (String name : names.split(" ", -1)) {
            if (!name.equals("-")) {
                NAMED.put(name, point);
            }
            point++;
        }
    }
}
