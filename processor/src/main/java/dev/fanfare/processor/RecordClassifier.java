package dev.fanfare.processor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Action;
import dev.fanfare.events.Json;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Topic;
import dev.fanfare.processor.CompactionCounts.RecordDisposition;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Decides what a compaction does with each record of one partition, in offset order. */
record RecordClassifier(
    LogCompactor plan,
    PostRemovalPlan posts,
    ExpiredBoardDays boardDays,
    DuplicateFinder duplicates) {

  /** Returns null for a placeholder, and for an event whose forwarded copy stands for it. */
  @Nullable RecordDisposition classifyRecord(InputRecord input) {
    InputRecord.DecodedEvent decoded = input.decoded;
    if (input.removal != null && input.removal != Removal.ERASED) {
      if (decoded != null) {
        duplicates.extendRetention(decoded);
      }
      return null;
    }
    if (decoded == null) {
      return mayContainRemovedData(input.value)
          ? RecordDisposition.INVALID
          : RecordDisposition.RETAINED;
    }
    return DecodingScanner.isInTargetPartition(input) ? classifyEvent(input, decoded) : null;
  }

  private RecordDisposition classifyEvent(InputRecord input, InputRecord.DecodedEvent decoded) {
    RecordDisposition removal = findOrderedRemoval(input, decoded);
    if (removal != null) {
      duplicates.extendRetention(decoded);
    }
    if (removal == RecordDisposition.ERASED || (removal == null && input.redriven)) {
      duplicates.addUncertainEvent(decoded);
    } else if (removal == null
        && duplicates.addEvent(input.nextOffset - 1, decoded, plan.getOutcome(input, decoded))) {
      return RecordDisposition.DUPLICATE;
    }
    if (removal != null) {
      return removal;
    }
    return boardDays.isExpired(decoded.event())
        ? RecordDisposition.EXPIRED
        : RecordDisposition.RETAINED;
  }

  /** Returns the retraction, erasure or delete that removes the event, or null. */
  private @Nullable RecordDisposition findOrderedRemoval(
      InputRecord input, InputRecord.DecodedEvent decoded) {
    Action action = decoded.event().action();
    if (plan.isRetracted(input, decoded)) {
      return RecordDisposition.RETRACTED;
    }
    if (plan.getErasedUsers().containsUserOf(action)) {
      return RecordDisposition.ERASED;
    }
    return input.topic == Topic.POSTS && posts.isRemoved(action.key())
        ? RecordDisposition.DELETED
        : null;
  }

  private boolean mayContainRemovedData(byte[] value) {
    try {
      JsonNode json = Json.read(value, JsonNode.class);
      return (json == null || !json.isObject() || value.length > Limits.MAX_EVENT_BYTES)
          ? plan.getNewErasureCount() > 0
          : containsRemovedName(json);
    } catch (UncheckedIOException unparsable) {
      return plan.getNewErasureCount() > 0;
    }
  }

  private boolean containsRemovedName(JsonNode json) {
    return json.isContainerNode()
        ? json.valueStream().anyMatch(this::containsRemovedName)
        : plan.getErasedUsers().containsUser(json.asText()) || posts.isRemoved(json.asText());
  }
}
