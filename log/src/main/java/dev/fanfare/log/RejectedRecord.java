package dev.fanfare.log;

import dev.fanfare.events.Code;

/** An entry of the rejects topic. */
public sealed interface RejectedRecord permits DeadLetterRecord, IngestRejection {
  Code code();

  String message();

  /** Returns the value of the rejected record, truncated if it exceeded the size limit. */
  String event();

  /** Returns the topic, partition and offset of the rejected record. */
  String formatOrigin();

  /** Returns the Kafka timestamp of the rejected record, in epoch milliseconds. */
  long arrivalMillis();
}
