package dev.fanfare.cli.run;

import dev.fanfare.embedded.Ports;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for the address of a {@link MonitoringServer}. */
final class MonitoringOptions {
  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      description =
          "The port of /healthz, /readyz and /metrics. Default: none for process, any free one for ingest.")
  private @Nullable Integer requestedPort;

  @Option(
      names = "--metrics-host",
      paramLabel = "ADDRESS",
      description =
          "The address of /healthz, /readyz and /metrics, which take no key. Default: 127.0.0.1.")
  private String host = Ports.LOOPBACK;

  boolean hasPort() {
    return requestedPort != null;
  }

  MonitoringServer startServer() {
    int port = requestedPort == null ? 0 : requestedPort;
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("--metrics-port must be from 0 to 65535, not " + port);
    }
    return new MonitoringServer(new InetSocketAddress(host, port));
  }

  String formatMetricsUrl(MonitoringServer server) {
    return "http://%s:%d/metrics".formatted(host, server.getPort());
  }
}
