package dev.fanfare.redis;

import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisReadOnlyException;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.List;

/** A pipelined connection to one Redis server, or to every node of a cluster. */
public final class RedisConnection<K, V> implements AutoCloseable {
  private final StatefulConnection<K, V> connection;
  private final RedisClusterAsyncCommands<K, V> commands;
  private final Redis redis;

  RedisConnection(
      StatefulConnection<K, V> connection, RedisClusterAsyncCommands<K, V> commands, Redis redis) {
    this.connection = connection;
    this.commands = commands;
    this.redis = redis;
  }

  /** Returns the asynchronous command API, which routes each command by its key. */
  public RedisClusterAsyncCommands<K, V> getCommands() {
    return commands;
  }

  /** Returns a command API for each primary, for keyless commands such as INFO and SCAN. */
  public List<RedisClusterAsyncCommands<K, V>> listPrimaries() {
    if (connection instanceof StatefulRedisClusterConnection<K, V> cluster) {
      return cluster.getPartitions().stream()
          .filter(node -> node.is(RedisClusterNode.NodeFlag.UPSTREAM) && !node.hasNoSlots())
          .<RedisClusterAsyncCommands<K, V>>map(
              node -> cluster.getConnection(node.getNodeId()).async())
          .toList();
    }
    return List.of(commands);
  }

  /**
   * Reconnects if {@code failure} is a READONLY error or a timeout, which may indicate a failover.
   */
  public void reconnectIfStale(Throwable failure) {
    if (failure instanceof RedisReadOnlyException
        || failure instanceof RedisCommandTimeoutException) {
      redis.reconnect();
    }
  }

  @Override
  public void close() {
    connection.close();
  }

  /** Returns true if all keys of a script must have the same hash tag. */
  public boolean isCluster() {
    return redis.isCluster();
  }
}
