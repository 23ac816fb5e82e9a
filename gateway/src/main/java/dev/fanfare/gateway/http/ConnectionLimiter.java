package dev.fanfare.gateway.http;

import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ProblemWriter;
import dev.fanfare.store.HeapBudget;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Limits the number of open connections, and closes those with no request in progress. A socket
 * idle timeout is insufficient: a client that sends an occasional byte never triggers it.
 */
public final class ConnectionLimiter {
  public static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);

  private static final int FIRST_REQUEST_SWEEPS = 10;
  private static final int NEXT_REQUEST_SWEEPS = 60;

  /**
   * An immediate close would reset the connection, possibly before the client reads the error
   * response.
   */
  private static final int REJECTED_BODY_SWEEPS = 5;

  /**
   * The estimated heap of an open connection. One that is receiving a request line and headers of
   * the maximum size uses up to four times as much, until the request is complete or times out.
   */
  private static final long BYTES_PER_CONNECTION = 16 * 1024;

  private static final int MAX_REJECTED_CONNECTIONS = 64;

  private static final class ConnectionState {
    final boolean admitted;
    volatile @Nullable HttpServerRequest request;
    volatile int idleSweeps;

    ConnectionState(boolean admitted) {
      this.admitted = admitted;
    }
  }

  private final long maxConnections;
  private final Map<HttpConnection, ConnectionState> openConnections = new ConcurrentHashMap<>();

  public ConnectionLimiter(HeapBudget heapBudget) {
    maxConnections = heapBudget.getConnectionBytes() / BYTES_PER_CONNECTION;
  }

  public void registerConnection(HttpConnection connection) {
    int openCount = openConnections.size();
    // Up to MAX_REJECTED_CONNECTIONS over the limit stay open to receive a 429.
    if (openCount >= maxConnections + MAX_REJECTED_CONNECTIONS) {
      connection.close();
      return;
    }
    openConnections.put(connection, new ConnectionState(openCount < maxConnections));
    connection.closeHandler(unused -> openConnections.remove(connection));
  }

  /**
   * Records {@code request} as its connection's current one and returns true, or sends a 429 and
   * returns false if the connection is over the limit.
   */
  public boolean admitRequest(HttpServerRequest request) {
    ConnectionState state = openConnections.get(request.connection());
    if (state == null || !state.admitted) {

      ProblemWriter.sendProblemAndClose(request, ProblemException.overloaded("connections"));
      return false;
    }
    state.request = request;
    state.idleSweeps = 0;
    return true;
  }

  public int getConnectionCount() {
    return openConnections.size();
  }

  public void closeIdleConnections() {
    boolean atCapacity = openConnections.size() >= maxConnections;
    openConnections.forEach(
        (connection, state) -> {
          HttpServerRequest request = state.request;
          int idleSweeps =
              request != null && !request.response().ended() ? 0 : state.idleSweeps + 1;
          state.idleSweeps = idleSweeps;
          int maxIdleSweeps = NEXT_REQUEST_SWEEPS;
          if (atCapacity || (request != null && !request.isEnded())) {
            maxIdleSweeps = REJECTED_BODY_SWEEPS;
          } else if (request == null) {
            maxIdleSweeps = FIRST_REQUEST_SWEEPS;
          }
          if (idleSweeps > maxIdleSweeps) {
            connection.close();
          }
        });
  }
}
