package dev.fanfare.processor;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.events.LogFormat;
import dev.fanfare.events.Topic;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.RecordOrigin;
import org.jspecify.annotations.Nullable;

/** A pending event as it was received, so that it is applied as if it had followed its post. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@SuppressWarnings("ArrayRecordComponent") // Never compared by content.
record PendingEventRecord(
    Topic topic,
    long streamTimeMillis,
    RecordOrigin origin,
    @Nullable CorrelationHeader correlation,
    LogFormat format,
    byte[] value) {}
