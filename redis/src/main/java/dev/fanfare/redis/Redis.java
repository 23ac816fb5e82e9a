package dev.fanfare.redis;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.RedisClusterURIUtil;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A client for a standalone, Sentinel or Cluster Redis. Commands are always sent to a primary. */
public final class Redis implements AutoCloseable {
  private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration MAX_RECONNECT_DELAY = Duration.ofMillis(500);
  private static final Duration MIN_TOPOLOGY_REFRESH_INTERVAL = Duration.ofSeconds(2);
  private static final int MAX_QUEUED_COMMANDS = 200_000;

  private final ChannelGroup channels = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
  private final SslOptions sslOptions;
  private final ClientResources resources;
  private final AbstractRedisClient client;

  /**
   * Connects to {@code uri}. Cluster mode is detected from the first host that responds.
   *
   * @param uri {@code redis://}, {@code rediss://}, {@code redis-sentinel://} or {@code host:port};
   *     multiple hosts are separated by commas
   * @throws RedisUnreachableException if no host accepts a connection
   */
  public static Redis connect(String uri) {
    return connect(uri, null);
  }

  /**
   * Connects like {@link #connect(String)}. If {@code caFile} is not null, its PEM certificates
   * replace the JVM's trust store.
   */
  public static Redis connect(String uri, @Nullable Path caFile) {
    List<RedisURI> seeds = parseSeedUris(uri.contains("://") ? uri : "redis://" + uri);
    if (caFile != null && !seeds.get(0).isSsl()) {
      throw new IllegalArgumentException(
          "--redis-ca requires TLS; use a rediss:// URI for --redis");
    }
    return new Redis(seeds, caFile == null ? SslOptions.create() : createSslOptions(caFile));
  }

  private static SslOptions createSslOptions(Path caFile) {
    try (InputStream pem = Files.newInputStream(caFile)) {
      X509Certificate[] trusted =
          CertificateFactory.getInstance("X.509").generateCertificates(pem).stream()
              .map(X509Certificate.class::cast)
              .toArray(X509Certificate[]::new);
      if (trusted.length == 0) {
        throw new CertificateException("the file contains no certificates");
      }
      return SslOptions.builder().sslContext(context -> context.trustManager(trusted)).build();
    } catch (IOException | CertificateException e) {
      throw new IllegalArgumentException(
          "--redis-ca " + caFile + " is not a readable file of PEM certificates", e);
    }
  }

  private static List<RedisURI> parseSeedUris(String uri) {
    try {
      boolean hasMultipleHosts = uri.indexOf(',', uri.lastIndexOf('@') + 1) > 0;
      List<RedisURI> seeds =
          hasMultipleHosts && !uri.contains("-sentinel://")
              ? RedisClusterURIUtil.toRedisURIs(URI.create(uri))
              : List.of(RedisURI.create(uri));
      for (RedisURI seed : seeds) {
        seed.setTimeout(COMMAND_TIMEOUT);
        SentinelCredentials.configureSentinels(seed, uri);
        // These require CLIENT SETINFO, which no single ACL can allow on both Redis 7.0 and later.
        seed.setLibraryName("");
        seed.setLibraryVersion("");
      }
      return seeds;
    } catch (IllegalArgumentException | IllegalStateException e) {
      // Omit the cause: its message contains the URI, including the password.
      throw new IllegalArgumentException(
          "the Redis URI must look like redis://[user:password@]host:port, with the password"
              + " percent-encoded");
    }
  }

  private Redis(List<RedisURI> seeds, SslOptions sslOptions) {
    this.sslOptions = sslOptions;
    resources =
        ClientResources.builder()
            .reconnectDelay(
                Delay.exponential(Duration.ZERO, MAX_RECONNECT_DELAY, 2, TimeUnit.MILLISECONDS))
            .nettyCustomizer(new ChannelTracker())
            .build();
    try {
      client = createClient(seeds);
    } catch (RedisUnreachableException e) {
      resources.shutdown(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
      throw e;
    }
  }

  private AbstractRedisClient createClient(List<RedisURI> seeds) {
    for (int i = 0; ; i++) {
      RedisClient standaloneClient = new AsyncClient(resources, seeds.get(i));
      standaloneClient.setOptions(createClientOptions());
      try (var probe = standaloneClient.connect()) {
        String info =
            LettuceFutures.awaitOrCancel(
                probe.async().info("cluster"), COMMAND_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        if (!info.contains("cluster_enabled:1")) {
          return standaloneClient;
        }
      } catch (RedisException e) {
        standaloneClient.shutdown();
        if (i + 1 == seeds.size()) {
          throw new RedisUnreachableException(seeds.get(i), e);
        }
        continue;
      }
      standaloneClient.shutdown();
      return createClusterClient(seeds);
    }
  }

  private RedisClusterClient createClusterClient(List<RedisURI> seeds) {
    RedisClusterClient cluster = RedisClusterClient.create(resources, seeds);
    cluster.setOptions(
        ClusterClientOptions.builder(createClientOptions())
            // Node connections open on first use, and REJECT_COMMANDS would fail that first
            // command.
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.DEFAULT)
            .topologyRefreshOptions(
                ClusterTopologyRefreshOptions.builder()
                    .enablePeriodicRefresh(MIN_TOPOLOGY_REFRESH_INTERVAL.multipliedBy(5))
                    .adaptiveRefreshTriggersTimeout(MIN_TOPOLOGY_REFRESH_INTERVAL)
                    .build())
            .validateClusterNodeMembership(false)
            .build());
    return cluster;
  }

  /**
   * Returns options that reject commands while disconnected, instead of queuing them on the heap.
   */
  private ClientOptions createClientOptions() {
    return ClientOptions.builder()
        .sslOptions(sslOptions)
        .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
        .requestQueueSize(MAX_QUEUED_COMMANDS)
        .timeoutOptions(TimeoutOptions.enabled())
        .socketOptions(
            SocketOptions.builder().connectTimeout(CONNECT_TIMEOUT).keepAlive(true).build())
        .build();
  }

  /** Opens a thread-safe connection that uses {@code codec}. */
  public <K, V> RedisConnection<K, V> openConnection(RedisCodec<K, V> codec) {
    if (client instanceof RedisClusterClient cluster) {
      var connection = cluster.connect(codec);
      return new RedisConnection<>(connection, connection.async(), this);
    }
    var connection = ((RedisClient) client).connect(codec);
    return new RedisConnection<>(connection, connection.async(), this);
  }

  public boolean isCluster() {
    return client instanceof RedisClusterClient;
  }

  /** Closes every socket, so that each connection resolves the primary again. */
  @SuppressWarnings("FutureReturnValueIgnored") // Lettuce reconnects as each socket closes.
  void reconnect() {
    channels.close();
  }

  @Override
  public void close() {
    client.shutdown(0, 2, TimeUnit.SECONDS);
    resources.shutdown(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private final class ChannelTracker implements NettyCustomizer {
    @Override
    public void afterChannelInitialized(Channel channel) {
      channels.add(channel);
      // Consolidate flushes, so that consecutive commands share one system call.
      int maxPendingFlushes = FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES;
      channel.pipeline().addFirst(new FlushConsolidationHandler(maxPendingFlushes, true));
    }
  }
}
