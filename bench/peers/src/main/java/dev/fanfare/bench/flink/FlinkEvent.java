package dev.fanfare.bench.flink;

import dev.fanfare.bench.baselines.BaselineEvent;

/** An event with its Kafka coordinates and its key in Flink's state. It is a Flink POJO. */
public final class FlinkEvent extends BaselineEvent {
  public String kafkaTopic = "";
  public int partition;
  public long offset;
  public long stateKey;
}
