package dev.plangate.inbound;

import dev.plangate.http.Exchange;
import dev.plangate.http.HttpService;
import dev.plangate.store.Store;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Optional;

/** The {@code ops} listener. Readiness never depends on one server: that would take the others' tools away too. */
public final class OpsService implements HttpService {
    private final Store store;
    private final Traffic traffic;

    public OpsService(Store store, Traffic traffic) {
        this.store = store;
        this.traffic = traffic;
    }

    @Override
    public void serve(Exchange exchange) {
        switch (exchange.path()) {
            case "/healthz" -> exchange.respondText(HttpResponseStatus.OK, "ok");
            case "/readyz" ->
                whyNotReady()
                        .ifPresentOrElse(
                                why -> exchange.respondText(
                                        HttpResponseStatus.SERVICE_UNAVAILABLE, "not ready: " + why),
                                () -> exchange.respondText(HttpResponseStatus.OK, "ready"));
            default -> exchange.respondText(HttpResponseStatus.NOT_FOUND, "This listener serves /healthz and /readyz.");
        }
    }

    private Optional<String> whyNotReady() {
        return traffic.isStopping() ? Optional.of("the gateway is stopping") : store.fault();
    }
}
