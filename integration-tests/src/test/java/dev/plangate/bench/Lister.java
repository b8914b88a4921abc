package dev.plangate.bench;

import dev.plangate.document.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashSet;
import java.util.Set;

/** A host that only lists tools. */
final class Lister {
    private static final int MOST_TRIES = 60;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI url;
    private final String key;
    private final String session;

    Lister(URI url, String key) throws IOException, InterruptedException {
        this.url = url;
        this.key = key;
        this.session = http.send(post(Load.INITIALIZE).build(), HttpResponse.BodyHandlers.discarding())
                .headers()
                .firstValue(Load.SESSION)
                .orElseThrow(() -> new BenchFailure("the gateway opened no session"));
    }

    byte[] list() throws IOException, InterruptedException {
        HttpRequest request = post("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/list\"}")
                .header(Load.SESSION, session)
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body();
    }

    /** Servers are listed and pinned in the background. */
    void awaitTools(int count) throws IOException, InterruptedException {
        for (int tries = 0; countIn(list()) < count; tries++) {
            if (tries == MOST_TRIES) {
                throw new BenchFailure("the gateway never listed all " + count + " tools");
            }
            Thread.sleep(1_000);
        }
    }

    /** Of different names, the gateway's own aside. */
    static int countIn(byte[] answer) {
        Set<String> names = new HashSet<>();
        Json.parse(answer)
                .at("/result/tools")
                .forEach(tool -> names.add(tool.required("name").stringValue()));
        names.removeIf(name -> name.startsWith("plangate_"));
        return names.size();
    }

    private HttpRequest.Builder post(String message) {
        return HttpRequest.newBuilder(url)
                .header("Authorization", "Bearer " + key)
                .header("Content-Type", "application/json")
                .header("Accept", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(message));
    }
}
