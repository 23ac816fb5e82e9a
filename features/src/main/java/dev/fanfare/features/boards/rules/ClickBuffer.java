package dev.fanfare.features.boards.rules;

import dev.fanfare.events.Click;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.WriteBuffer;
import dev.fanfare.features.boards.BoardBucket;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.boards.UserSketchCodec;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The uncommitted clicks of one {@link ClickBuckets}. A click updates one map entry, from which the
 * commit increments both the day and the hour.
 */
final class ClickBuffer implements WriteBuffer {
  /** The commit cost of a bucket's keys, in members. */
  private static final int COST_PER_BUCKET = 4;

  /** Two increments, each of which takes Redis longer than writing a member. */
  private static final int COST_WITH_HOUR = 3;

  private static final int TOKENS_PER_COST_UNIT = 32;

  private final BoardBucket day;
  private final @Nullable BoardBucket hour;
  private final Object2LongOpenHashMap<String> countsByTopic = new Object2LongOpenHashMap<>(4);
  private final Map<String, IntArrayList> userTokensByTopic = new HashMap<>();
  private final IntArrayList allUserTokens = new IntArrayList();
  private long total;

  ClickBuffer(BoardBucket day, @Nullable BoardBucket hour) {
    this.day = day;
    this.hour = hour;
  }

  void addClick(Click click, RuleContext context) {
    if (countsByTopic.addTo(click.topic(), click.count()) == 0) {
      context.addCommitCost(
          (total == 0 ? COST_PER_BUCKET : 1) * (hour == null ? 1 : COST_WITH_HOUR));
    }
    total += click.count();
    if (click.user() != null) {
      addUser(click.topic(), UserSketchCodec.computeToken(click.user()), context);
    }
  }

  private void addUser(String topic, int token, RuleContext context) {
    IntArrayList tokens = userTokensByTopic.get(topic);
    if (tokens == null) {
      tokens = new IntArrayList(2);
      userTokensByTopic.put(topic, tokens);
      // Only about the first topics of a commit add a key.
      context.addCommitCost(
          userTokensByTopic.size() < UserSketchCodec.SLOT_COUNT ? COST_PER_BUCKET : 0);
    }
    tokens.add(token);
    allUserTokens.add(token);
    if (allUserTokens.size() % TOKENS_PER_COST_UNIT == 0) {
      context.addCommitCost(1);
    }
  }

  @Override
  public void prefetch(RuleContext context) {
    if (hour != null) {
      BoardHours.prefetchState(hour, context);
    }
  }

  @Override
  public void flush(RuleContext context) {
    context.incrementAll(BoardSchema.COUNTS, day.entityId(), countsByTopic);
    if (hour != null) {
      context.incrementAll(BoardSchema.HOUR_COUNTS, hour.entityId(), countsByTopic);
      if (BoardHours.addTotal(hour, total, context)) {
        BoardHourRetention.schedulePurge(hour, context);
      }
    }
    if (!allUserTokens.isEmpty()) {
      @Nullable String[] slotEntityIds = new String[UserSketchCodec.SLOT_COUNT];
      appendUsers(UserSketchCodec.BOARD_HASH, allUserTokens, slotEntityIds, context);
      userTokensByTopic.forEach(
          (topic, tokens) ->
              appendUsers(UserSketchCodec.hashTopic(topic), tokens, slotEntityIds, context));
    }
  }

  private void appendUsers(
      long topicHash, IntArrayList tokens, @Nullable String[] slotEntityIds, RuleContext context) {
    int slot = UserSketchCodec.computeSlot(topicHash);
    String entityId = slotEntityIds[slot];
    if (entityId == null) {
      entityId = UserSketchCodec.buildEntityId(day, slot);
      slotEntityIds[slot] = entityId;
      context.put(BoardSchema.USER_SLOTS, day.entityId(), Integer.toString(slot), 0L);
    }
    context.append(
        BoardSchema.USER_SKETCHES, entityId, UserSketchCodec.encodeBlock(topicHash, tokens));
  }
}
