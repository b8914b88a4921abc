package dev.plangate.app;

import dev.plangate.approval.Arrivals;
import dev.plangate.approval.CallApprovals;
import dev.plangate.approval.PlanApprovals;
import dev.plangate.catalog.Catalog;
import dev.plangate.catalog.OfferExchange;
import dev.plangate.gate.Methods;
import dev.plangate.http.HttpService;
import dev.plangate.inbound.Courier;
import dev.plangate.inbound.Destinations;
import dev.plangate.inbound.HostSessions;
import dev.plangate.inbound.Router;
import dev.plangate.replica.Cluster;
import dev.plangate.replica.Coalesced;
import dev.plangate.replica.Forwarder;
import dev.plangate.replica.Homes;
import dev.plangate.replica.Memory;
import dev.plangate.replica.Receiver;
import dev.plangate.replica.Turns;
import dev.plangate.store.Replicas;
import java.util.concurrent.CompletableFuture;

/** The wiring that only a gateway with replicas has: of what keeps its memory current, and of what relays requests. */
final class Replication {
    private final Foundation base;
    private final Cluster cluster;
    private final Turns turns;

    Replication(Foundation base) {
        this.base = base;
        this.cluster = Cluster.join(base.store().replicas(), base.key(), base.budget(), base.timer());
        this.turns = new Turns(base.store().shared(), base.clock());
    }

    void keepCurrent(Catalog catalog, CallApprovals approvals, PlanApprovals plans, Arrivals arrivals) {
        Memory memory = cluster.memory();
        Coalesced pins = new Coalesced(catalog::refresh);
        memory.onChange(Replicas.Change.PINS, none -> pins.run());
        memory.onGap(pins::run);
        OfferExchange.start(catalog, cluster, base.timer());
        approvals.follow(memory);
        plans.follow(memory);
        arrivals.takeTurns(turns);
    }

    CompletableFuture<Void> whenCurrent() {
        return cluster.memory().whenCurrent();
    }

    Router router(HostSessions sessions, Methods methods) {
        Forwarder forwarder = new Forwarder(cluster, base.timer());
        Homes homes = new Homes(cluster, base.store().shared(), forwarder::isLeaving, base.clock());
        Courier courier = Courier.serving(sessions, cluster, homes, turns, base.workers());
        return new Router(cluster, forwarder, courier, new Destinations(cluster, homes, courier, methods));
    }

    Memory memory() {
        return cluster.memory();
    }

    /** Comes after {@link #keepCurrent}, and before the listeners serve. */
    Receiver serve(HttpService mcp) {
        // The others may have changed something since it was first read.
        cluster.memory().mend();
        return new Receiver(cluster, mcp, base.loops(), base.timer());
    }
}
