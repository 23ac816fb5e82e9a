package dev.fanfare.gateway;

import dev.fanfare.events.Refusal;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The gateway's listen address and access settings. An invalid or unsafe value throws
 * IllegalArgumentException, with a message that names the flag.
 *
 * @param port 0 for an ephemeral port
 * @param writeKeys the keys that may write; several are valid at once during a rotation
 * @param allowOrigins web origins, or {@code *}, whose pages may call the API
 */
public record GatewayOptions(
    String host,
    int port,
    List<String> writeKeys,
    List<String> readKeys,
    boolean publicReads,
    List<String> allowOrigins) {
  private static final Pattern KEY_PATTERN = Pattern.compile("[!-~]+");
  private static final Pattern ORIGIN_PATTERN =
      Pattern.compile("\\*|[a-z][a-z0-9+.-]*://[\\w.:\\[\\]-]+");

  public GatewayOptions {
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("--port must be from 0 to 65535, not " + port);
    }
    writeKeys = validateKeys("--write-key", writeKeys);
    readKeys = validateKeys("--read-key", readKeys);
    boolean readsLimited = !readKeys.isEmpty() || publicReads;
    if (!isLoopback(host) && (writeKeys.isEmpty() || !readsLimited)) {
      throw new IllegalArgumentException(
          "--host %s is reachable from other machines, so it requires --write-key, and --read-key or --public-reads"
              .formatted(host));
    } else if (readsLimited && writeKeys.isEmpty()) {
      throw new IllegalArgumentException(
          "--read-key and --public-reads require --write-key, or anyone could write");
    } else if (!Collections.disjoint(readKeys, writeKeys)) {
      throw new IllegalArgumentException(
          "--read-key and --write-key must differ, or every reader could write");
    }
    allowOrigins = allowOrigins.stream().map(GatewayOptions::normalizeOrigin).toList();
    for (String origin : allowOrigins) {
      if (writeKeys.isEmpty() && !OriginFilter.isLoopbackOrigin(origin)) {
        throw new IllegalArgumentException(
            "--allow-origin %s is not on this machine, so it requires --write-key, or anyone could write"
                .formatted(origin));
      }
    }
  }

  /** Returns options that listen on 127.0.0.1 and require no key. */
  public static GatewayOptions loopback(int port) {
    return new GatewayOptions("127.0.0.1", port, List.of(), List.of(), false, List.of());
  }

  boolean listensOnLoopback() {
    return isLoopback(host);
  }

  private static boolean isLoopback(String host) {
    try {
      // The JDK resolves an empty host to loopback, but a server would bind it to all interfaces.
      if (!host.isBlank()) {
        return InetAddress.getByName(host).isLoopbackAddress();
      }
    } catch (UnknownHostException e) {
      // Rejected below.
    }
    throw new IllegalArgumentException(
        "--host must be an address of this machine, not " + Refusal.quote(host));
  }

  private static List<String> validateKeys(String flag, List<String> keys) {
    if (!keys.stream().allMatch(KEY_PATTERN.asMatchPredicate())) {
      throw new IllegalArgumentException(
          flag + " must be printable ASCII with no spaces, and not empty");
    }
    return List.copyOf(keys);
  }

  /**
   * Returns the origin as a browser sends it: lower case, without a trailing slash or default port.
   */
  private static String normalizeOrigin(String providedOrigin) {
    String origin =
        providedOrigin
            .strip()
            .toLowerCase(Locale.ROOT)
            .replaceAll("/$", "")
            .replaceAll("^(http://.*):80$|^(https://.*):443$", "$1$2");
    if (!ORIGIN_PATTERN.matcher(origin).matches()) {
      throw new IllegalArgumentException(
          "--allow-origin must look like https://app.example.com, not "
              + Refusal.quote(providedOrigin));
    }
    return origin;
  }

  /** Returns {@code host:port}, and never the keys. */
  @Override
  public String toString() {
    return host + ":" + port;
  }
}
