package dev.fanfare.embedded;

import dev.fanfare.events.Unusable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Finds and checks free TCP ports. */
public final class Ports {
  public static final String LOOPBACK = "127.0.0.1";

  // Below the ephemeral port range, so that an outgoing connection cannot occupy a server's port
  // before the server starts or while it restarts.
  private static final int MIN_PORT = 10_000;
  private static final int MAX_PORT = 32_000;
  private static final int MAX_ATTEMPTS = 100;

  private Ports() {}

  /** Returns a random loopback port that is currently unbound. */
  public static int findFreePort() {
    IOException lastFailure = null;
    for (int i = 0; i < MAX_ATTEMPTS; i++) {
      int port = ThreadLocalRandom.current().nextInt(MIN_PORT, MAX_PORT);
      try {
        probePort(LOOPBACK, port);
        return port;
      } catch (IOException bindFailure) {
        lastFailure = bindFailure;
      }
    }
    throw new Unusable(
        "no free port found on " + LOOPBACK + " in " + MAX_ATTEMPTS + " attempts", lastFailure);
  }

  /**
   * Throws {@link Unusable} if {@code host:port} cannot be bound.
   *
   * @param flag the command-line flag that sets the port, for the error message
   */
  public static void requireFreePort(String host, int port, String flag) {
    try {
      probePort(host, port);
    } catch (IOException e) {
      throw new Unusable(
          "cannot listen on %s:%d (%s); stop the process that uses it, or choose another with %s"
              .formatted(host, port, e.getMessage(), flag),
          e);
    }
  }

  private static void probePort(String host, int port) throws IOException {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(host, port));
    }
  }
}
