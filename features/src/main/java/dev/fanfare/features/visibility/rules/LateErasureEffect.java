package dev.fanfare.features.visibility.rules;

import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.RuleContext;

/**
 * Makes a compacted erasure pending again, because an event of the user has arrived since.
 *
 * @param userHash the keyed hash of the user, whose shard counts the erasure
 */
public record LateErasureEffect(String userHash, long appendMillis) implements Effect {
  @Override
  public void apply(RuleContext context) {
    UserEraseRule.markPending(userHash, appendMillis, context);
  }
}
