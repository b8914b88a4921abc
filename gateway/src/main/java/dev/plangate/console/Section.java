package dev.plangate.console;

import java.util.concurrent.CompletableFuture;

/** A part of the console with its own way of knowing visitors and of explaining failures: the API, or the pages. */
interface Section {
    /** Must not block. May throw, or fail its future, with anything that {@link Problem#of} knows. */
    CompletableFuture<Response> serve(Request request);

    Response explain(Request request, Problem problem);
}
