package dev.fanfare.cli.run;

import dev.fanfare.embedded.Ports;
import dev.fanfare.gateway.GatewayOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags for the API's listen address and access control. */
final class ApiOptions {
  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The API's port; 0 for any free one. Default: 8080.")
  private int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The API's address. Any but loopback needs keys. Default: 127.0.0.1.")
  private String host = Ports.LOOPBACK;

  @Option(
      names = "--write-key",
      paramLabel = "KEY",
      description =
          "The bearer key for events, sync and the toolkit. Set it as FANFARE_WRITE_KEY, since"
              + " other users can see a process's flags. For several keys, repeat it or put spaces between.")
  private List<String> writeKeys = new ArrayList<>();

  @Option(
      names = "--read-key",
      paramLabel = "KEY",
      description = "The bearer key for reads. Repeatable, like --write-key.")
  private List<String> readKeys = new ArrayList<>();

  @Option(
      names = "--public-reads",
      description =
          "Open posts, replies, boards, leaderboards, counters and draw results to anyone.")
  private boolean publicReads;

  @Option(
      names = "--allow-origin",
      paramLabel = "ORIGIN",
      split = ",",
      description =
          "A web origin whose pages may call the API. Any but loopback needs --write-key. Repeatable.")
  private List<String> allowOrigins = new ArrayList<>();

  /**
   * Validates the flags and checks that the port is free, so that an error is reported before any
   * server starts.
   */
  GatewayOptions toGatewayOptions() {
    GatewayOptions options =
        new GatewayOptions(
            host, port, splitKeys(writeKeys), splitKeys(readKeys), publicReads, allowOrigins);
    Ports.requireFreePort(host, port, "--port");
    return options;
  }

  /** Returns the base URL of the API for a client on this machine. */
  String formatUrl(int actualPort) {
    String name = host.equals("0.0.0.0") || host.equals("::") ? Ports.LOOPBACK : host;
    boolean bareIpv6 = name.contains(":") && !name.startsWith("[");
    return "http://" + (bareIpv6 ? "[" + name + "]" : name) + ":" + actualPort;
  }

  /**
   * Returns the curl arguments that authorize a write, or an empty string if there is no write key.
   */
  String formatCurlFlags() {
    String key =
        splitKeys(writeKeys).size() > 1 ? "${FANFARE_WRITE_KEY%% *}" : "$FANFARE_WRITE_KEY";
    return writeKeys.isEmpty() ? "" : " -H \"Authorization: Bearer " + key + "\"";
  }

  /** Splits each value at white space, the only separator that a key cannot contain. */
  private static List<String> splitKeys(List<String> values) {
    return values.stream().flatMap(value -> Arrays.stream(value.strip().split("\\s+"))).toList();
  }
}
