package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.plangate.faults.Call.Kind;
import dev.plangate.faults.Saboteur.Fault;
import dev.plangate.faults.Saboteur.Link;
import dev.plangate.it.Era;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.InProcess;
import dev.plangate.it.Patience;
import dev.plangate.it.Ports;
import dev.plangate.it.Program;
import dev.plangate.it.Request;
import dev.plangate.it.Response;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A real OPA server that is away, or whose verdicts stall, are reset or are cut short on their way. */
final class BrokenOpa implements Scenario {
    @Override
    public void run(Trial trial) throws IOException {
        URI opa = startOpa(trial);
        Saboteur between = trial.stage().own(new Saboteur(link -> relay(link, opa)));
        Site site = trial.site();
        site.set("policy", Site.policy("opa: {url: 'http://127.0.0.1:%d', timeout: 2s},".formatted(between.port())));
        Gateway gateway = site.gateway().start();
        Host host = gateway.host(Era.STATELESS, Site.AGENT);
        site.checkRecovered();
        Calls calls = site.calls();
        String plan = calls.unhindered(Kind.COUNTED).group();

        List<Fault> faults = new ArrayList<>(Collections.nCopies(trial.size(2, 1), Fault.STALL));
        faults.addAll(Collections.nCopies(trial.size(20, 2), Fault.RESET));
        faults.addAll(Collections.nCopies(trial.size(20, 2), Fault.CUT));
        Collections.shuffle(faults, trial.random());
        try (Traffic traffic = site.traffic(2, Duration.ofMillis(50))) {
            for (Fault fault : faults) {
                traffic.awaitMore(Calls.RAN, 1);
                Call call = calls.next(Kind.COUNTED, plan);
                between.spoil(call, fault, trial.random());
                calls.send(host, call).answer().assertDenied("policy_error");
            }
            between.goAway();
            calls.send(host, calls.next(Kind.COUNTED, plan)).answer().assertDenied("policy_error");
            Request.get(gateway.url("ops", "/readyz")).send().expect(503);
            between.comeBack();
            traffic.awaitMore(Calls.RAN, 5);
        }

        for (int use = 0; use < Call.PLAN_USES; use++) {
            calls.expect(host, calls.next(Kind.COUNTED, plan), Calls.RAN);
        }
        Gauges.awaitNothingHeld(gateway);
        trial.say("%d verdicts spoiled".formatted(faults.size()));
    }

    private static URI startOpa(Trial trial) {
        Path rego = trial.stage().folder("rego");
        InProcess.plangate(rego.resolve("none.yaml"), Map.of(), "policy", "export", rego)
                .succeeded();
        URI url = URI.create("http://127.0.0.1:" + Ports.free());
        Program opa = trial.stage()
                .program(
                        "opa",
                        "run",
                        "--server",
                        "--skip-version-check",
                        "--addr",
                        url.getAuthority(),
                        rego.toString());
        Request health = Request.get(url.resolve("/health"));
        Patience.eventually(() ->
                assertThatCode(() -> health.send().expect(200)).as("%s", opa).doesNotThrowAnyException());
        return url;
    }

    private static void relay(Link link, URI opa) throws IOException {
        HttpMessage query = HttpMessage.read(link.in);
        Response verdict =
                Request.post(opa.resolve(query.secondWord()), query.body()).send();
        link.reply(query.body(), HttpMessage.response(verdict.status(), verdict.body()));
    }
}
