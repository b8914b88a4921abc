package dev.plangate.review.text;

import dev.plangate.document.Ascii;
import java.text.Normalizer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Text without its disguises: accents and invisible characters are gone, and full-width, styled, tag and look-alike
 * letters are plain ones. Letter case stays, because it separates the words of a name.
 */
public final class Folded {
    private static final int TAGS = 0xE0000;

    /** Cyrillic, Greek and Armenian letters, small capitals and typographic marks, above what each passes for. */
    private static final String LOOKS = "АВЕКМНОРСТУХЅІЈавекмнорстухѕіјԁһӏԛԝ"
            + "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαεηικνορτυχϲոսօ"
            + "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢɡɑıłø"
            + "‘’ʼ“”„«»「」‐–—−。、‹›〈〉";

    private static final String PLAIN = "ABEKMHOPCTYXSIJabekmhopctyxsijdhlqw"
            + "ABEZHIKMNOPTYXaenikvoptuxcnuo"
            + "abcdefghijklmnoprstuvwyzgailo"
            + "'''\"\"\"\"\"\"\"----.,<><>";

    private final String text;
    /** Where each character stood; null when nothing moved. */
    private final int @Nullable [] origins;

    private Folded(String text, int @Nullable [] origins) {
        this.text = text;
        this.origins = origins;
    }

    public static Folded of(String original) {
        if (Ascii.isAll(original)) {
            return new Folded(original, null);
        }
        StringBuilder out = new StringBuilder(original.length());
        int[] origins = new int[original.length() + 1];
        for (int i = 0; i < original.length(); ) {
            int c = original.codePointAt(i);
            int from = out.length();
            append(c, out);
            if (out.length() >= origins.length) {
                origins = Arrays.copyOf(origins, 2 * out.length());
            }
            Arrays.fill(origins, from, out.length(), i);
            i += Character.charCount(c);
        }
        origins[out.length()] = original.length();
        return new Folded(out.toString(), origins);
    }

    public String text() {
        return text;
    }

    int origin(int index) {
        return origins == null ? index : origins[index];
    }

    private static void append(int c, StringBuilder out) {
        if (c < 0x80 || Character.isIdeographic(c)) {
            out.appendCodePoint(c);
        } else if (c >= TAGS + ' ' && c <= TAGS + '~') {
            out.append((char) (c - TAGS));
        } else if (c == '。') {
            out.append(". ");
        } else if (!HiddenCharacters.drawsNothing(c)) {
            Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKD)
                    .codePoints()
                    .filter(part -> Character.getType(part) != Character.NON_SPACING_MARK)
                    .forEach(part -> {
                        int look = LOOKS.indexOf(part);
                        out.appendCodePoint(look < 0 ? part : PLAIN.charAt(look));
                    });
        }
    }
}
