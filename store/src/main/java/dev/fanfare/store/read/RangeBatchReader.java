package dev.fanfare.store.read;

import dev.fanfare.redis.LuaScript;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import io.lettuce.core.ScriptOutputType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the sorted sets of one family, highest score first, with one script call for all concurrent
 * reads. Use it to merge many sets. Their members must be names.
 */
public final class RangeBatchReader {
  private static final LuaScript RANGE_BATCH_SCRIPT =
      new LuaScript(RangeBatchReader.class, "position.lua", "range-batch.lua");

  /** Bounds a call to a few milliseconds of Redis time. */
  private static final int MAX_MEMBERS_PER_CALL = 2000;

  /** The cost of seeking in one set, in members. */
  private static final int SEEK_COST = 8;

  /** Selects the {@code count} members after {@code position}, or the first ones if it is null. */
  public record RangeRequest(String entityId, @Nullable ScoredMember position, int count) {
    private byte[] encodeArgument() {
      return Codec.TEXT.encode(
          position != null
              ? count + "\t" + position.score() + "\t" + position.member()
              : count == 0 ? "0\t0\t" : Integer.toString(count - 1));
    }
  }

  private record FamilyRange(KeyFamily family, int shard, RangeRequest range) {}

  private final GenerationReader reader;
  private final KeyFamily family;
  private final ShardCoalescer<FamilyRange, List<ScoredMember>> coalescer;

  public RangeBatchReader(GenerationReader reader, KeyFamily family) {
    this.reader = reader;
    this.family = family;
    coalescer =
        new ShardCoalescer<>(
            reader,
            this::fetchBatch,
            request -> request.range().count() + SEEK_COST,
            MAX_MEMBERS_PER_CALL);
  }

  private RangeBatchReader(RangeBatchReader original, KeyFamily family) {
    reader = original.reader;
    this.family = family;
    coalescer = original.coalescer;
  }

  /** Returns a reader of {@code newFamily} whose reads share their script calls with this one's. */
  public RangeBatchReader withFamily(KeyFamily newFamily) {
    return new RangeBatchReader(this, newFamily);
  }

  /** Opens the sorted set of {@code entityId}, in the entity's shard. */
  public SortedSource open(String entityId) {
    return open(reader.getSettings().computeShard(entityId), entityId);
  }

  public SortedSource open(int shard, String entityId) {
    return (position, count) ->
        coalescer.submit(
            shard, new FamilyRange(family, shard, new RangeRequest(entityId, position, count)));
  }

  /**
   * Fetches ranges of the sorted sets in {@code shard}, in one call and in the order of {@code
   * requests}.
   */
  public CompletableFuture<List<List<ScoredMember>>> fetchRanges(
      int shard, List<RangeRequest> requests) {
    return coalescer.submitAll(
        shard, requests.stream().map(range -> new FamilyRange(family, shard, range)).toList());
  }

  private CompletableFuture<List<List<ScoredMember>>> fetchBatch(List<FamilyRange> requests) {
    byte[][] keys = new byte[requests.size()][];
    byte[][] arguments = new byte[keys.length][];
    for (int i = 0; i < keys.length; i++) {
      FamilyRange request = requests.get(i);
      keys[i] =
          reader.getShardKeys(request.shard()).getKey(request.family(), request.range().entityId());
      arguments[i] = request.range().encodeArgument();
    }
    CompletableFuture<byte[]> packed =
        RANGE_BATCH_SCRIPT.execute(reader.getConnection(), ScriptOutputType.VALUE, keys, arguments);
    return packed.thenApply(
        bytes ->
            Stream.generate(new PackedReply(bytes)::readScoredLine).limit(keys.length).toList());
  }
}
