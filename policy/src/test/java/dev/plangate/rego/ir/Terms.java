package dev.plangate.rego.ir;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.document.Json;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Reads Rego literals: JSON, with sets. */
final class Terms {
    private static final Pattern TOKEN = Pattern.compile("\"(?:\\\\.|[^\"\\\\])*\"|[\\w.+-]+|[{}\\[\\]:]");

    private Terms() {}

    static Value parse(String text) {
        Deque<String> tokens = new ArrayDeque<>();
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            tokens.add(token.group());
        }
        return term(tokens);
    }

    private static Value term(Deque<String> tokens) {
        String first = tokens.remove();
        if (!first.equals("[") && !first.equals("{")) {
            return Values.fromJson(Json.parse(first));
        }
        List<Value> items = new ArrayList<>();
        ObjectValue.Builder members = ObjectValue.builder();
        while (!tokens.element().equals("]") && !tokens.element().equals("}")) {
            Value item = term(tokens);
            if (tokens.element().equals(":")) {
                tokens.remove();
                members.put(item, term(tokens));
            } else {
                items.add(item);
            }
        }
        return tokens.remove().equals("]")
                ? ArrayValue.of(items)
                : items.isEmpty() ? members.build() : SetValue.of(items);
    }
}
