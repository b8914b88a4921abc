package dev.plangate.it;

import static dev.plangate.it.Literals.json;

import tools.jackson.databind.JsonNode;

/**
 * One request of a host's, in terms that every client can send.
 *
 * @param hears a pattern that {@code times} of the server's own messages match, from this request on; or empty
 * @param fails whether the server answers with an error, or with a result that is one
 */
record Step(String method, JsonNode params, String hears, int times, boolean fails) {
    /** Parameters and arguments are in {@link Literals}' JSON. */
    static Step send(String method, String params) {
        return new Step(method, json(params), "", 0, false);
    }

    static Step call(String tool, String arguments) {
        return send("tools/call", "{name: '%s', arguments: %s}".formatted(tool, arguments));
    }

    Step hearing(int times, String pattern) {
        return new Step(method, params, pattern, times, fails);
    }

    Step failing() {
        return new Step(method, params, hears, times, true);
    }

    @Override
    public String toString() {
        return method + " " + params;
    }
}
