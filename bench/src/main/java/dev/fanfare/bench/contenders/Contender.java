package dev.fanfare.bench.contenders;

import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.rig.StoreInstance;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.testkit.http.ApiClient;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** A running process that applies the events of one namespace. */
public interface Contender {
  ChildProcess getProcess();

  /** Returns the server that holds the results; empty if they are inside the process. */
  Optional<StoreInstance> getStore();

  /** Returns a client for the HTTP server. Only Fanfare and the bare baseline have one. */
  ApiClient getApi();

  /** Waits until every record before {@code endOffsets} is visible to readers. */
  void awaitApplied(Map<TopicPartition, Long> endOffsets);

  /** Checks the results, after all of {@code input} is applied. */
  void verifyResults(GeneratedInput input);

  /** Starts a profile if one is requested, and returns the action that ends it. */
  default Runnable startProfile(String name) {
    return () -> {};
  }
}
