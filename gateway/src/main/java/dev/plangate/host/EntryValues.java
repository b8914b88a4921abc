package dev.plangate.host;

import com.google.re2j.Pattern;
import dev.plangate.config.Yaml;
import dev.plangate.document.Field;
import dev.plangate.host.Template.Literal;
import dev.plangate.host.Template.Part;
import dev.plangate.host.Template.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Reads one entry's values and spells them for the gateway. It gathers what that takes: files for the secrets,
 * variables to set, and notes on what changed. If the entry is left out, so is all of that.
 */
final class EntryValues {
    private static final Pattern NOT_IN_FILE_NAME = Pattern.compile("[^a-z0-9_-]+");
    private static final Pattern PUNCTUATION = Pattern.compile("[ :/@,;=&?.-]{0,3}");
    private static final int LONGEST_LABEL = 60;
    private static final int MOST_SECRETS = 1_000;

    private final String server;
    private final Field entry;
    private final HostVariables syntax;
    private final HostVariables.Place place;
    private final Set<String> usedKeys = new HashSet<>();
    private final Map<String, String> secrets = new LinkedHashMap<>();
    private final Map<String, Integer> secretsByStem = new HashMap<>();
    private final Set<String> variables = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();

    EntryValues(String server, Field entry, HostVariables syntax, HostVariables.Place place) {
        this.server = server;
        this.entry = entry;
        this.syntax = syntax;
        this.place = place;
    }

    /** The first of these keys that is present. Keys that nobody takes are reported as not carried over. */
    Field take(String... keys) {
        for (String key : keys) {
            if (entry.get(key).isPresent()) {
                usedKeys.add(key);
                return entry.get(key);
            }
        }
        return entry.get(keys[0]);
    }

    List<String> untakenKeys() {
        return entry.entries().entrySet().stream()
                .filter(member -> !usedKeys.contains(member.getKey()) && saysSomething(member.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    static String text(Field field) {
        JsonNode node = field.node();
        String text = node.isNumber() || node.isBoolean() ? node.asString() : field.text();
        if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw field.error("holds a NUL or half a character, which no server can be given");
        }
        return text;
    }

    Template parse(Field field) {
        return parse(text(field), Set.of());
    }

    Template parse(String text, Set<String> leftToServer) {
        return syntax.parse(text, place, leftToServer, notes::add);
    }

    /** A field that holds the name of a variable. */
    static Template variableNamedBy(Field field) {
        if (!HostVariables.NAME.matches(field.text())) {
            throw field.error("expected the name of a variable");
        }
        return new Template(List.of(new Variable(field.text(), null)));
    }

    String spellOpenly(Template value) {
        return spell(value, Integer.MAX_VALUE, "value");
    }

    /** Text beyond the first {@code plain} characters of the value's sample goes to a file named after the label. */
    String spell(Template value, int plain, String label) {
        StringBuilder spelled = new StringBuilder();
        int offset = 0;
        for (Part part : value.parts()) {
            String text = part.sample();
            int shown = Math.max(0, Math.min(text.length(), plain - offset));
            offset += text.length();
            if (part instanceof Variable variable) {
                spelled.append(reference(variable, shown == text.length(), label));
                continue;
            }
            if (!value.isLiteral() && PUNCTUATION.matches(text.substring(shown))) {
                shown = text.length();
            }
            // A dollar sign would turn the reference that follows it into text.
            boolean beforeReference = shown < text.length() || !value.isLiteral();
            while (beforeReference && shown > 0 && text.charAt(shown - 1) == '$') {
                shown--;
            }
            spelled.append(Yaml.spell(text.substring(0, shown)));
            if (shown < text.length()) {
                spelled.append(hide(new Literal(text.substring(shown)), label));
            }
        }
        return spelled.toString();
    }

    void note(String note) {
        notes.add(note);
    }

    HostVariables.Place place() {
        return place;
    }

    Map<String, String> secrets() {
        return secrets;
    }

    Set<String> variables() {
        return variables;
    }

    Set<String> notes() {
        return notes;
    }

    private String reference(Variable variable, boolean plain, String label) {
        String fallback = variable.fallback();
        if (fallback == null) {
            variables.add(variable.name());
            return "${" + variable.name() + "}";
        }
        boolean fits = plain && !fallback.contains("}") && !fallback.contains("${");
        return "${" + variable.name() + ":-" + (fits ? fallback : hide(variable, label)) + "}";
    }

    private String hide(Part part, String label) {
        String secret = part.sample();
        if (secret.contains("\r") || secret.startsWith("\uFEFF")) {
            note("a carriage return or byte-order mark in " + label + " is not kept");
        }
        String word = NOT_IN_FILE_NAME.matcher(label.toLowerCase(Locale.ROOT)).replaceAll("-");
        String stem =
                StarterFiles.KEYS + "/" + server + "." + word.substring(0, Math.min(word.length(), LONGEST_LABEL));
        if (secrets.size() == MOST_SECRETS) {
            throw entry.error("more than " + MOST_SECRETS + " of its values may be secret, and each would take a file");
        }
        int count = secretsByStem.merge(stem, 1, Integer::sum);
        String file = stem + (count == 1 ? "" : "." + count) + ".secret";
        secrets.put(file, secret);
        return "${file:" + file + "}";
    }

    private static boolean saysSomething(Field field) {
        JsonNode node = field.node();
        return field.isPresent() && !(node.isContainer() && node.isEmpty());
    }
}
