package dev.fanfare.processor;

import dev.fanfare.events.Action;
import dev.fanfare.events.Code;
import dev.fanfare.events.Generation;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Topic;
import dev.fanfare.features.Features;
import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.PublishedDraw;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.log.DrawRecord;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.Checkpoint.Position;
import dev.fanfare.store.Outcome;
import dev.fanfare.store.write.ShardLease;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies one shard's records exactly once, through their rules, and commits the changes. */
final class BatchApplier {

  final ShardRuleContext context;
  private final ShardAssignment assignment;
  private final Outbox outbox;
  private final boolean hasFilters;
  private final RecordDecoder decoder;
  private final DedupIndex dedupIndex;

  private final RecordQuarantine quarantine;
  private final OutcomeRecorder outcomeRecorder;
  private final Consumer<Checkpoint> commitListener;
  private final Map<Topic, Position> positions = new EnumMap<>(Topic.class);

  private final Map<String, Long> addedOffsets = new TreeMap<>();

  /** Per topic, the last record applied since the last commit. */
  private final @Nullable InputRecord[] lastApplied = new InputRecord[Topic.ALL.size()];

  /** False after a commit, which evicts the values prefetched for the current records. */
  private boolean prefetched;

  BatchApplier(
      ShardAssignment assignment,
      ShardLease lease,
      Outbox outbox,
      RecordQuarantine quarantine,
      Checkpoint initialCheckpoint,
      Consumer<Checkpoint> commitListener) {
    context = new ShardRuleContext(assignment, lease, outbox);
    this.assignment = assignment;
    this.outbox = outbox;
    hasFilters = !assignment.manifest().removals().filters().isEmpty();
    this.quarantine = quarantine;
    quarantine.discardUncommittedSkips();
    this.commitListener = commitListener;
    Generation generation = assignment.getGeneration();
    decoder =
        new RecordDecoder(assignment.registry(), assignment.manifest(), assignment.erasedUsers());
    dedupIndex = new DedupIndex(context, assignment.heapBudget().getDedupIndexBytes());

    outcomeRecorder =
        new OutcomeRecorder(
            context, outbox, generation, assignment.listener(), initialCheckpoint.totals());
    positions.putAll(initialCheckpoint.positions());
    addedOffsets.putAll(initialCheckpoint.addedOffsets());
    context.replayingKey = initialCheckpoint.releasing();
  }

  /** Loads the dedup index, and finishes any replay of pending events left by the last owner. */
  void resume() {
    dedupIndex.loadIds(this::commit);
    DedupLogLoader dedupLogLoader = assignment.dedupLogLoader();
    if (dedupLogLoader != null) {
      dedupLogLoader.loadEntries(dedupIndex, context.relay, addedOffsets, this::commit);
    }
    if (context.replayingKey != null) {
      applyPendingEvents();
      commit();
    }
  }

  /**
   * Applies {@code inputs} in order, committing whenever the change reaches the limit of one
   * commit.
   */
  void applyRecords(List<InputRecord> inputs) {
    if (context.isLoadLimitReached()) {
      commit();
    }
    decodeRecords(inputs, decoder::decodeRecord);
    prefetched = false;
    for (int i = 0; i < inputs.size(); i++) {
      InputRecord input = inputs.get(i);
      if (dedupIndex.hasDaysToExpire(input.topic, input.streamTimeMillis)) {
        commit();
        dedupIndex.expireDays(input.topic, input.streamTimeMillis, this::commit);
      }
      if (!prefetched) {
        prefetchRecords(inputs.subList(i, inputs.size()));
      }
      applyRecord(input);
      if (input.addedPartition < 0) {
        lastApplied[input.topic.ordinal()] = input;
      } else {
        addedOffsets.put(
            Checkpoint.formatPartitionName(input.topic, input.addedPartition), input.nextOffset);
      }
      applyPendingEvents();
      commitIfLarge();
    }
  }

  private void applyPendingEvents() {
    for (String key = context.replayingKey; key != null; key = context.replayingKey) {
      List<InputRecord> page = context.pendingEvents.removeOldestPage(key);
      decodeRecords(page, decoder::decodeEvent);
      boolean outerPrefetched = prefetched;
      prefetchRecords(page);
      prefetched = outerPrefetched;
      for (InputRecord input : page) {
        outcomeRecorder.recordOutcome(input, Outcome.WAITING, -1);
        applyRecord(input);
      }
      context.replayPending(key);
      commitIfLarge();
    }
  }

  private void decodeRecords(List<InputRecord> inputs, Consumer<InputRecord> decodeFunction) {
    for (InputRecord input : inputs) {
      try {
        decodeFunction.accept(input);
      } catch (RuntimeException | StackOverflowError failure) {
        input.refusal = RecordQuarantine.toRejection(failure);
      }
    }
    quarantine.rejectQuarantined(inputs);
  }

  private void prefetchRecords(List<InputRecord> inputs) {
    List<InputRecord> prefetchable = quarantine.filterPrefetchable(inputs);
    try {
      loadState(prefetchable);
    } catch (RuntimeException | StackOverflowError failure) {
      if (prefetchable.isEmpty()) {
        throw failure;
      }
      throw quarantine.addFailedPrefetch(prefetchable, failure);
    }
  }

  private void loadState(List<InputRecord> inputs) {
    long[] idHashes = new long[inputs.size()];
    for (int i = 0; i < idHashes.length; i++) {
      InputRecord.DecodedEvent decoded = inputs.get(i).decoded;
      idHashes[i] = decoded == null ? 0 : decoded.idHash();
    }
    dedupIndex.preloadSlots(idHashes);
    for (InputRecord input : inputs) {
      InputRecord.DecodedEvent decoded = input.decoded;
      if (input.effect != null) {
        input.effect.prefetch(context);
      } else if (decoded != null && isInTargetPartition(input, decoded)) {
        if (!dedupIndex.isResident(decoded.idHash())) {
          decoded.rule().prefetch(decoded.event(), context);
        }
        if (input.redriven) {
          outcomeRecorder.prefetchRedrive(input);
        }
        if (decoded.idHash() != 0) {
          dedupIndex.prefetch(decoded.idHash());
        }
      }
    }
    context.loadPrefetched();
    prefetched = true;
  }

  private boolean isInTargetPartition(InputRecord input, InputRecord.DecodedEvent decoded) {
    return input.addedPartition < 0
        && decoded.targetShard() == assignment.shard()
        && decoded.targetTopic() == input.topic;
  }

  private void applyRecord(InputRecord input) {
    context.setEffectSource(input);
    EffectTracker tracker = outcomeRecorder.createEffectTracker(input);
    context.effectSender.tracker = tracker;
    dispatchRecord(input, tracker);
    context.setEffectSource(null);
    context.effectSender.sendFullBatches();
  }

  private void dispatchRecord(InputRecord input, @Nullable EffectTracker tracker) {

    InputRecord.DecodedEvent decoded = input.decoded;
    if (input.removal != null) {
      applyRemoval(input, input.removal);
    } else if (decoded != null && !isInTargetPartition(input, decoded)) {
      context.relay.forwardEvent(input, decoded.event().action(), decoded.targetShard());
    } else if (input.envelope != null && (input.effect != null || isFailure(input.refusal))) {
      if (context.effectReceiver.markApplied(input.envelope)) {
        if (tracker != null) {
          tracker.recordAppliedEffect(assignment.registry().findEffectType(input.envelope.tag()));
        }
        applyEffect(input);
      }
    } else if (input.relayOrigin != null && !context.relay.markReceived(input, input.relayOrigin)) {
      return;

    } else if (input.refusal != null) {
      rejectRecord(input, input.refusal);
    } else if (decoded != null && isRetracted(input, decoded)) {
      skipRemovedEvent(input, decoded);
    } else if (decoded != null) {
      if (decoded.event().action() instanceof LotteryDraw draw) {
        context.publishedDraw =
            findPublishedDraw(input, draw.lottery(), Objects.requireNonNull(decoded.event().id()));
      }
      try {
        outcomeRecorder.recordOutcome(input, applyEvent(input, decoded), 1);
        if (tracker != null) {
          tracker.recordAcceptedEvent(input.topic, context);
        }
      } catch (Refusal refusal) {
        outcomeRecorder.recordRejection(input, refusal);
      }
    }
  }

  private void applyRemoval(InputRecord input, Removal removal) {
    InputRecord.DecodedEvent decoded = input.decoded;
    if ((input.relayOrigin != null && !context.relay.markReceived(input, input.relayOrigin))
        || decoded == null) {
      return;
    }
    TimestampedEvent<Action> event = decoded.event();
    if (removal == Removal.ERASED) {
      String userHash =
          Objects.requireNonNull(assignment.erasedUsers().findErasedHash(event.action()));
      Features.markErasurePending(userHash, input.arrivalMillis, context);
      // Its sender waits for one outcome per event. The shard's totals exclude erased users.
      outcomeRecorder.recordRequestOutcome(input, Outcome.APPLIED, 1);
    } else if (removal == Removal.TOMBSTONE) {
      decoded.rule().applyTombstone(event, context);
    } else if (removal == Removal.EXPIRY) {
      decoded.rule().applyExpiry(event, context);
    }
    // A placeholder stays in the partition of the event that it replaced, whatever its own key.
    if (removal != Removal.ERASED || isInTargetPartition(input, decoded)) {
      skipRemovedEvent(input, decoded);
    }
  }

  private void skipRemovedEvent(InputRecord input, InputRecord.DecodedEvent decoded) {
    if (decoded.idHash() != 0) {
      dedupIndex.extendRetention(input.topic, decoded.event());
    }
    decoded.rule().extendRetention(decoded.event(), context);
  }

  private boolean isRetracted(InputRecord input, InputRecord.DecodedEvent decoded) {
    return hasFilters
        && assignment.manifest().removals().isRetracted(decoded.parsed(), input.getOrigin());
  }

  /** Runs outside the rule, so that a failure of Kafka or Redis is retried and rejects no event. */
  private @Nullable PublishedDraw findPublishedDraw(InputRecord input, String lottery, String id) {
    DrawRecord convertedDraw = input.converted == null ? null : input.converted.draw();
    if (convertedDraw != null) {
      return PublishedDrawLookup.toPublishedDraw(convertedDraw, assignment.manifest());
    }
    PublishedDrawLookup lookup = assignment.drawLookup();
    return lookup == null ? null : lookup.findDraw(lottery, id, input.nextOffset);
  }

  private static boolean isFailure(@Nullable Refusal refusal) {
    return refusal != null && refusal.code() == Code.INTERNAL_ERROR;
  }

  private void rejectRecord(InputRecord input, Refusal refusal) {
    outcomeRecorder.recordRejection(input, refusal);
    if (isFailure(refusal)) {
      quarantine.markSkipped(input);
    }
  }

  private void applyEffect(InputRecord input) {
    Effect effect = input.effect;
    if (effect == null) {
      rejectRecord(input, Objects.requireNonNull(input.refusal));
      return;
    }
    try {
      effect.apply(context);
    } catch (RuntimeException | StackOverflowError failure) {
      throw quarantine.addFailedRecord(input, failure);
    }
  }

  private Outcome applyRule(InputRecord input, InputRecord.DecodedEvent decoded) {
    try {
      Outcome outcome = decoded.rule().apply(decoded.event(), context);
      if (input.converted != null && input.converted.expired()) {
        decoded.rule().applyExpiry(decoded.event(), context);
      }
      return outcome;
    } catch (Refusal refusal) {
      throw refusal;
    } catch (RuntimeException | StackOverflowError failure) {
      throw quarantine.addFailedRecord(input, failure);
    }
  }

  private Outcome applyEvent(InputRecord input, InputRecord.DecodedEvent decoded) {
    if (input.redriven && !outcomeRecorder.isRedrivable(input)) {
      return Outcome.DUPLICATE;
    }
    boolean replayed = !input.isKafkaRecord();
    if (!replayed) {
      decoded.parsed().checkArrival(input.getAppendTimeMillis());
    }
    Outcome outcome = applyUnlessDuplicate(input, decoded);
    if (input.redriven) {
      outcomeRecorder.recordRedrive(input);
    }
    if (outcome != Outcome.DUPLICATE
        && !replayed
        && assignment.listener() != ProcessingListener.NONE) {
      assignment
          .listener()
          .onAccepted(
              input.getLocation(), () -> decoded.rule().resolveEvent(decoded.event(), context));
    }
    return outcome;
  }

  private Outcome applyUnlessDuplicate(InputRecord input, InputRecord.DecodedEvent decoded) {
    TimestampedEvent<Action> event = decoded.event();
    long idHash = decoded.idHash();
    if (idHash != 0 && dedupIndex.contains(idHash)) {
      dedupIndex.extendRetention(input.topic, event);
      return Outcome.DUPLICATE;
    }
    if (idHash != 0
        && decoded.rule().requiresDeduplication(event.action())
        && dedupIndex.isDayExpired(input.topic, event)) {
      throw new Refusal(
          Code.TOO_LATE,
          "\"time\" is on a day whose event ids have expired, so the event may be a duplicate;"
              + " run `fanfare rebuild` with a larger --dedup-days");
    }
    Outcome outcome = applyRule(input, decoded);
    if (outcome == Outcome.WAITING) {
      idHash = idHash == 0 ? 0 : decoder.computePendingHash(decoded);
      if (idHash != 0 && dedupIndex.contains(idHash)) {
        return Outcome.DUPLICATE;
      }
      context.pendingEvents.addEvent(event.action().key(), input);
    }
    if (idHash != 0) {
      dedupIndex.add(input.topic, event, idHash);
    }
    return outcome;
  }

  private void commitIfLarge() {
    if (context.isCommitDue(dedupIndex.estimateCommitCost()) || quarantine.hasUncommittedSkips()) {
      commit();
    }
  }

  /** Commits all applied records, after Kafka has acknowledged the records that they caused. */
  void commit() {
    for (InputRecord input : lastApplied) {
      if (input != null) {
        positions.put(input.topic, input.getNextPosition());
      }
    }
    Arrays.fill(lastApplied, null);
    context.writeBuffers.flushAll(context);
    dedupIndex.stageChanges();
    context.effectReceiver.stageChanges();
    context.effectSender.flush();
    outbox.awaitAcknowledged();
    Checkpoint checkpoint =
        new Checkpoint(
            new EnumMap<>(positions),
            outcomeRecorder.computeTotals(),
            context.replayingKey,
            new TreeMap<>(addedOffsets));
    context.commit(checkpoint);
    prefetched = false;
    quarantine.releaseCommitted(checkpoint);
    commitListener.accept(checkpoint);
  }

  /** Returns the stream time of {@code topic} as of the last commit. */
  long getStreamTimeMillis(Topic topic) {
    Position position = positions.get(topic);
    return position == null ? 0 : position.clockMillis();
  }
}
