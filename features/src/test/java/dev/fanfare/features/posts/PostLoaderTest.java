package dev.fanfare.features.posts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Post;
import dev.fanfare.events.Settings;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.MemoryLimiter;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.Table;
import dev.fanfare.testkit.servers.SharedServers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostLoaderTest {
  @Test
  void pageExceedingItsMemoryLimitReportsMaxPostCount() {
    try (Redis redis = Redis.connect(SharedServers.getRedisUri())) {
      NamespaceStore store = new NamespaceStore(redis, SharedServers.newNamespace());
      Generation generation = new Generation(store.getNamespace(), "g", Settings.DEFAULTS);
      GenerationReader reader =
          new GenerationReader(
              store.getConnection(), generation, Runnable::run, HeapBudget.ofMaxHeap());
      List<ScoredMember> entries =
          IntStream.range(0, 100).mapToObj(i -> new ScoredMember(0, "p" + i)).toList();
      for (String id : ScoredMember.toMembers(entries)) {
        Post post = new Post("ana", id).withContent("x".repeat(60_000));
        putValue(reader, PostSchema.BODIES, id, PostBody.of(post, Settings.DEFAULTS));
        putValue(reader, PostSchema.STATES, id, PostState.of(post, 0, 0));
      }

      assertThat(loadPage(reader, entries, 100 * 61_000).join().items()).hasSize(100);
      assertThatThrownBy(loadPage(reader, entries, 70 * 60_500)::join)
          .cause()
          .isInstanceOfSatisfying(
              PageTooLargeException.class, e -> assertThat(e.getMaxPostCount()).isEqualTo(70));
    }
  }

  private static <V> void putValue(GenerationReader reader, Table<V> table, String id, V value) {
    byte[] key =
        reader.getShardKeys(reader.getSettings().computeShard(id)).getKey(table, KeyFamily.SHARD);
    var written =
        reader
            .getConnection()
            .getCommands()
            .hset(key, id.getBytes(UTF_8), table.getCodec().encode(value));
    written.toCompletableFuture().join();
  }

  private static CompletableFuture<Page<RenderedPost>> loadPage(
      GenerationReader reader, List<ScoredMember> ids, long maxPageBytes) {
    PostLoader loader =
        new PostQuery(reader, new HiddenUsers(reader), new MemoryLimiter(2 * maxPageBytes))
            .createLoader();
    return loader.filterLive(ids).thenCompose(live -> loader.loadPage(new Page<>(live, null)));
  }
}
