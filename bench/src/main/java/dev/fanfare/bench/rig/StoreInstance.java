package dev.fanfare.bench.rig;

import dev.fanfare.embedded.ChildProcess;
import java.util.OptionalDouble;

/** A new database server that holds one contender's results. */
public interface StoreInstance {
  /** Returns the Redis URI or JDBC URL. */
  String getUrl();

  ChildProcess getProcess();

  /** Returns the size of the stored data. */
  long readSizeBytes();

  /** Returns the longest command since the last call, if a command blocks all other clients. */
  OptionalDouble pollMaxCallMillis();
}
