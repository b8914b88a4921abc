package dev.plangate.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Turns a host's name into addresses. It may block. */
@FunctionalInterface
public interface Resolver {
    Resolver SYSTEM = host -> List.of(InetAddress.getAllByName(host));

    /** At least one, with an address of the preferred family first. */
    List<InetAddress> resolve(String host) throws UnknownHostException;
}
