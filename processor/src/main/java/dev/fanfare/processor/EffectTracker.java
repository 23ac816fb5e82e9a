package dev.fanfare.processor;

import dev.fanfare.events.Topic;
import dev.fanfare.features.api.EffectType;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.store.status.RequestProgress;
import dev.fanfare.store.write.RequestOutcomeWriter;
import org.jspecify.annotations.Nullable;

/** Counts the effects of one record of an awaited request, for its {@link RequestProgress}. */
final class EffectTracker {
  /** The header of the effects. It has no index, so that those of one request share a batch. */
  final CorrelationHeader correlation;

  private final RequestOutcomeWriter writer;
  private boolean hasSentEffects;

  EffectTracker(CorrelationHeader correlation, RequestOutcomeWriter writer) {
    this.correlation = correlation.withIndex(0);
    this.writer = writer;
  }

  void recordSentEffect(int depth, int targetShard) {
    hasSentEffects = true;
    writer.incrementProgress(RequestProgress.formatSentField(depth, targetShard));
  }

  void recordAppliedEffect(@Nullable EffectType type) {
    if (type != null) {
      writer.incrementProgress(RequestProgress.formatAppliedField(type.depth()));
    }
  }

  /**
   * Marks an accepted event as untracked if it releases pending events, or if it sent no effects
   * although its topic does. It may then repeat an event whose effects are still in flight.
   */
  void recordAcceptedEvent(Topic topic, ShardRuleContext context) {
    if (context.replayingKey != null
        || (!hasSentEffects && context.effectSender.hasSentEffects(topic))) {
      writer.incrementProgress(RequestProgress.UNTRACKED_FIELD);
    }
  }
}
