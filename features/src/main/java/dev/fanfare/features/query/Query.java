package dev.fanfare.features.query;

import java.util.concurrent.CompletableFuture;

/** A read of one generation. It may be executed more than once. */
public interface Query<T> {
  CompletableFuture<T> execute(FeatureQueries queries);
}
