package dev.fanfare.features.counters;

import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardedHashReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Queries counters. */
public final class CounterQuery {
  public record CounterValue(String counter, long value) {}

  private final GenerationReader reader;
  private final ShardedHashReader values;

  public CounterQuery(GenerationReader reader) {
    this.reader = reader;
    values = new ShardedHashReader(reader, CounterSchema.VALUES);
  }

  public CompletableFuture<CounterValue> fetchCounter(String name) {
    return values.fetchValues(List.of(name)).thenApply(stored -> decodeCounter(name, stored));
  }

  /** Lists all counters, ordered by name. */
  public CompletableFuture<Page<CounterValue>> listCounters(PageRequest pageRequest) {
    return pageRequest
        .fetchPage(reader.mergeByMember(CounterSchema.NAMES))
        .thenCompose(
            page ->
                values
                    .fetchValues(ScoredMember.toMembers(page.items()))
                    .thenApply(stored -> page.map(entry -> decodeCounter(entry.member(), stored))));
  }

  private static CounterValue decodeCounter(String name, Map<String, byte[]> stored) {
    byte[] value = stored.get(name);
    return new CounterValue(
        name, value == null ? 0 : CounterSchema.VALUES.getCodec().decode(value));
  }
}
