package dev.fanfare.bench.contenders;

import dev.fanfare.bench.baselines.PostgresSink;
import dev.fanfare.bench.input.CheckedValue;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.PostgresInstance;
import dev.fanfare.bench.rig.StoreInstance;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Reads the tables of {@link PostgresSink}. */
final class PostgresResults implements BaselineResults {
  private final PostgresInstance store;

  PostgresResults(BenchmarkEnvironment environment) {
    store = new PostgresInstance(environment, PostgresSink.getSchemaSql());
  }

  @Override
  public Optional<StoreInstance> getStore() {
    return Optional.of(store);
  }

  @Override
  public Map<String, Long> readOffsets(String namespace) {
    return store.queryMap("SELECT partition, next_offset FROM offsets");
  }

  @Override
  public Optional<ToLongFunction<CheckedValue>> createValueReader(String namespace) {
    // Topics and posts have distinct names.
    Map<String, Long> values =
        store.queryMap(
            "SELECT name, sum(score) FROM topics GROUP BY name UNION ALL SELECT name, up - down FROM posts");
    return Optional.of(value -> values.getOrDefault(value.name(), 0L));
  }
}
