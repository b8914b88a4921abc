package dev.plangate.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** The yardstick: one nginx worker that relays with no checks and no log, and keeps its connections both ways. */
final class Nginx {
    private static final String CONFIGURATION = """
            daemon off;
            worker_processes 1;
            pid nginx.pid;
            error_log stderr;
            events {}
            http {
              access_log off;
              keepalive_requests 1000000000;
              client_body_temp_path nginx-temp;
              proxy_temp_path nginx-temp;
              fastcgi_temp_path nginx-temp;
              scgi_temp_path nginx-temp;
              uwsgi_temp_path nginx-temp;
              upstream mcp {
                server %s;
                keepalive 128;
                keepalive_requests 1000000000;
              }
              server {
                listen %s;
                location / {
                  proxy_pass http://mcp;
                  proxy_http_version 1.1;
                  proxy_set_header Connection "";
                }
              }
            }
            """;

    private Nginx() {}

    static Target start(Workspace workspace, Machine machine, URI upstream) throws IOException, InterruptedException {
        Path program = Machine.find("nginx")
                .orElseThrow(() -> new BenchFailure("nginx is not on the PATH; install it, or give --no-nginx"));
        URI url = Child.freeAddress(upstream.getPath());
        Path file = workspace.write("nginx.conf", CONFIGURATION.formatted(upstream.getAuthority(), url.getAuthority()));
        Child nginx = workspace.start(
                "nginx",
                machine.onProxyCore(
                        List.of(program.toString(), "-e", "stderr", "-p", file.getParent() + "/", "-c", "nginx.conf")));
        nginx.awaitListening(url);
        return new Target(Target.NGINX, url, nginx);
    }
}
