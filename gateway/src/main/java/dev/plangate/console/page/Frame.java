package dev.plangate.console.page;

import org.jspecify.annotations.Nullable;

/**
 * What every page knows of its visitor.
 *
 * @param root the relative link to the console's root, with its last slash
 * @param person null, like the token, when nobody is signed in
 */
public record Frame(
        String root, @Nullable String person, @Nullable String csrfToken) {

    public static Frame forStranger(String root) {
        return new Frame(root, null, null);
    }
}
