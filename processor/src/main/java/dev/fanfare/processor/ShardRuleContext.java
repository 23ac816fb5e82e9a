package dev.fanfare.processor;

import dev.fanfare.events.LogFormat;
import dev.fanfare.events.Topic;
import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.EffectType;
import dev.fanfare.features.api.PublishedDraw;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.WriteBuffer;
import dev.fanfare.store.write.ShardLease;
import dev.fanfare.store.write.ShardState;
import org.jspecify.annotations.Nullable;

/** The {@link RuleContext} of one shard: its state, its relay and its pending events. */
final class ShardRuleContext extends ShardState implements RuleContext {
  final ShardRelay relay;
  final EffectSender effectSender;
  final EffectReceiver effectReceiver;
  final PendingEventStore pendingEvents = new PendingEventStore(this);
  final WriteBuffers writeBuffers = new WriteBuffers();

  /** The key whose pending events are being replayed; null if there is none. */
  @Nullable String replayingKey;

  /** Set before each draw is applied. */
  @Nullable PublishedDraw publishedDraw;

  private final ShardAssignment assignment;

  /** The topic of the record being applied; null outside a record, as in a retention policy. */
  private @Nullable Topic sourceTopic;

  /** The depth of the effect being applied; 0 for an event. */
  private int sourceDepth;

  private boolean isSourceConverted;

  /** The format of the record being applied. */
  private LogFormat sourceFormat = LogFormat.CURRENT;

  ShardRuleContext(ShardAssignment assignment, ShardLease lease, Outbox outbox) {
    super(
        lease,
        assignment.registry().getSchema(),
        assignment.getGeneration().settings(),
        assignment.heapBudget().getStateCacheBytes());
    this.assignment = assignment;
    relay = new ShardRelay(this, outbox, assignment);
    effectSender = new EffectSender(this, outbox, assignment);
    effectReceiver = new EffectReceiver(this, assignment);
  }

  /** Attributes the effects that are sent from now on to {@code input}; null forbids effects. */
  void setEffectSource(@Nullable InputRecord input) {
    sourceTopic = input == null ? null : input.topic;
    isSourceConverted = input != null && input.converted != null;
    sourceFormat = input == null ? LogFormat.CURRENT : input.format;
    sourceDepth =
        input == null || input.effect == null
            ? 0
            : assignment.registry().getEffectType(input.effect).depth();
  }

  @Override
  public void send(int shard, Effect effect) {
    EffectType type = assignment.registry().getEffectType(effect);
    if (sourceTopic == null) {
      throw new IllegalStateException(
          "the effect "
              + type.name()
              + " was sent outside the apply method of a rule or an effect");
    }
    if (type.depth() <= sourceDepth) {
      throw new IllegalStateException(
          "the effect %s has depth %d but was sent at depth %d; register it with a greater depth, or sync returns before it is applied"
              .formatted(type.name(), type.depth(), sourceDepth));
    }
    effectSender.sendEffect(sourceTopic, shard, type, effect);
  }

  @Override
  public <B extends WriteBuffer> B getBuffer(WriteBuffer.BufferKey<B> key) {
    return writeBuffers.getOrCreate(key);
  }

  @Override
  public void prefetchPending(String key) {
    pendingEvents.prefetch(key);
  }

  @Override
  public void replayPending(String key) {
    replayingKey = pendingEvents.hasEvents(key) ? key : null;
  }

  @Override
  public String getSecret() {
    return assignment.manifest().getDrawSecret(sourceFormat);
  }

  @Override
  public @Nullable PublishedDraw getPublishedDraw() {
    return publishedDraw;
  }

  @Override
  public boolean isConvertedEvent() {
    return isSourceConverted;
  }
}
