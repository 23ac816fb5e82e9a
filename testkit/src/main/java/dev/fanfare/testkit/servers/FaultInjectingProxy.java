package dev.fanfare.testkit.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfare.embedded.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A TCP proxy for one Redis server that can drop the reply to a command after Redis has executed
 * it.
 */
public final class FaultInjectingProxy implements AutoCloseable {
  private final URI target;
  private final ServerSocket listener;
  private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable String> trigger = new AtomicReference<>();
  private final AtomicInteger droppedReplyCount = new AtomicInteger();

  private FaultInjectingProxy(URI target) throws IOException {
    this.target = target;
    this.listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  }

  public static FaultInjectingProxy start(String redisUri) {
    try {
      FaultInjectingProxy proxy = new FaultInjectingProxy(URI.create(redisUri));
      startDaemon(proxy::acceptConnections);
      return proxy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String getUri() {
    return "redis://" + Ports.LOOPBACK + ":" + listener.getLocalPort();
  }

  /**
   * Forwards the next request that contains the ASCII string {@code text}, and closes its
   * connection as soon as Redis starts to reply. Triggers once.
   */
  public void dropReplyTo(String text) {
    trigger.set(text);
  }

  /** Returns the number of dropped replies, so that a test can assert that its fault occurred. */
  public int getDroppedReplyCount() {
    return droppedReplyCount.get();
  }

  /** Closes every open connection. Clients can reconnect. */
  public void disconnectAll() {
    connections.forEach(ProxiedConnection::disconnect);
  }

  private void acceptConnections() {
    while (!listener.isClosed()) {
      try {
        new ProxiedConnection(listener.accept()).start();
      } catch (IOException closed) {
        return;
      }
    }
  }

  private static void startDaemon(Runnable task) {
    Thread thread = new Thread(task, "proxy");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    disconnectAll();
  }

  /** A client connection and its upstream connection to Redis. */
  private final class ProxiedConnection {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean dropNextReply;

    ProxiedConnection(Socket client) {
      this.client = client;
    }

    void start() {
      connections.add(this);
      try {
        server.connect(new InetSocketAddress(target.getHost(), target.getPort()));
        startDaemon(() -> forward(client, server, this::inspectRequest));
        startDaemon(() -> forward(server, client, this::inspectReply));
      } catch (IOException unavailable) {
        disconnect();
      }
    }

    private boolean inspectRequest(String bytes) {
      String text = trigger.get();
      if (text != null && bytes.contains(text) && trigger.compareAndSet(text, null)) {
        dropNextReply = true;
      }
      return true;
    }

    private boolean inspectReply(String bytes) {
      // NOSCRIPT means that Redis executed nothing, so the reply to the retry is dropped instead.
      if (dropNextReply && !bytes.startsWith("-NOSCRIPT")) {
        droppedReplyCount.incrementAndGet();
        return false;
      }
      return true;
    }

    private void forward(Socket from, Socket to, Predicate<String> shouldForward) {
      byte[] buffer = new byte[1 << 16];
      try {
        to.setTcpNoDelay(true);
        int length;
        while ((length = from.getInputStream().read(buffer)) > 0
            && shouldForward.test(new String(buffer, 0, length, ISO_8859_1))) {
          to.getOutputStream().write(buffer, 0, length);
        }
      } catch (IOException ended) {
        // One side closed its socket; disconnect() closes the other.
      }
      disconnect();
    }

    void disconnect() {
      connections.remove(this);
      try (server) {
        client.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
