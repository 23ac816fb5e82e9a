package dev.fanfare.features.visibility.rules;

import dev.fanfare.events.Action;
import dev.fanfare.features.api.LastWriteWinsSet;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.visibility.VisibilitySchema;
import dev.fanfare.store.Outcome;
import java.util.function.Function;

/**
 * Applies a block, a mute or the removal of one in the user's shard. The latest event time wins.
 *
 * @param active false for an unblock or an unmute
 */
record ExclusionRule<A extends Action>(
    ExclusionKind kind, Function<A, String> targetExtractor, boolean active) implements Rule<A> {
  /**
   * The stored set of a kind of exclusion, its weight, and whether it also applies to the target.
   */
  record ExclusionKind(LastWriteWinsSet targets, long weight, boolean bidirectional) {}

  static final ExclusionKind BLOCK =
      new ExclusionKind(
          new LastWriteWinsSet(VisibilitySchema.BLOCKS, VisibilitySchema.UNBLOCKED),
          VisibilitySchema.BLOCK_WEIGHT,
          true);
  static final ExclusionKind MUTE =
      new ExclusionKind(
          new LastWriteWinsSet(VisibilitySchema.MUTES, VisibilitySchema.UNMUTED),
          VisibilitySchema.MUTE_WEIGHT,
          false);

  @Override
  public void prefetch(TimestampedEvent<A> event, RuleContext context) {
    kind.targets().prefetch(context, event.action().key(), targetExtractor.apply(event.action()));
  }

  @Override
  public Outcome apply(TimestampedEvent<A> event, RuleContext context) {
    String user = event.action().key();
    String target = targetExtractor.apply(event.action());
    long weightDelta =
        kind.weight()
            * kind.targets().setMembership(context, user, target, active, event).getSizeDelta();
    if (weightDelta != 0) {
      context.increment(VisibilitySchema.EXCLUSIONS, user, target, weightDelta);
      if (kind.bidirectional()) {
        context.send(target, new ExclusionEffect(target, user, weightDelta));
      }
    }
    return Outcome.APPLIED;
  }
}
