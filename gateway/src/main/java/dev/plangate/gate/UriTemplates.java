package dev.plangate.gate;

import com.google.re2j.Pattern;

/** Tells whether a URI could have come from an RFC 6570 template. It only chooses a server; grants decide the rest. */
final class UriTemplates {
    private static final int LONGEST = 4096;

    private UriTemplates() {}

    static boolean matches(String template, String uri) {
        if (template.equals(uri)) {
            return true;
        }
        if (template.length() > LONGEST || uri.length() > LONGEST || !uri.startsWith(fixedStart(template))) {
            return false;
        }
        StringBuilder pattern = new StringBuilder("(?s)");
        int from = 0;
        for (int open = template.indexOf('{'); open >= 0; open = template.indexOf('{', from)) {
            int close = template.indexOf('}', open);
            if (close < 0) {
                break;
            }
            boolean spansSegments =
                    "+#/.;?&".indexOf(template.charAt(open + 1)) >= 0 || template.charAt(close - 1) == '*';
            pattern.append(Pattern.quote(template.substring(from, open))).append(spansSegments ? ".*" : "[^/]*");
            from = close + 1;
        }
        return Pattern.matches(pattern + Pattern.quote(template.substring(from)), uri);
    }

    private static String fixedStart(String template) {
        int open = template.indexOf('{');
        return open < 0 ? template : template.substring(0, open);
    }
}
