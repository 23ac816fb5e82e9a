package dev.fanfare.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanfare.events.Topic;
import dev.fanfare.features.api.Effect;
import dev.fanfare.features.api.EffectType;
import dev.fanfare.features.boards.rules.HashtagCountEffect;
import dev.fanfare.features.timelines.rules.MentionIndexEffect;
import dev.fanfare.store.EffectProgress;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class EffectBatchTest {
  private static final long OFFSET = 40;
  private static final List<Effect> EFFECTS =
      List.of(
          new MentionIndexEffect("a b", "p", 5, true),
          new HashtagCountEffect("two\nlines", 6, false, 7L));

  private static ProducerRecord<byte[], byte[]> createBatchOfTwoEffects() {
    EffectBatch batch = new EffectBatch(Topic.POSTS, 1, new EffectProgress(7, 9));
    for (Effect effect : EFFECTS) {
      EffectType type = ProcessorSchema.REGISTRY.getEffectType(effect);
      batch.addEffect(type.tag(), type.codec().encode(effect));
    }
    return batch.drainToRecord("relay", 0);
  }

  /**
   * This encoding is stored in users' relay topics, so changing it requires a new format version.
   */
  @Test
  void batchEncodingMatchesTheStoredFormat() {
    ProducerRecord<byte[], byte[]> record = createBatchOfTwoEffects();

    assertThat(HexFormat.of().formatHex(record.value()))
        .isEqualTo(
            "000000000000000958090a9f63612062617005f5ff716c0f9f6974776f0a6c696e657306f407ff");
    assertThat(new String(record.headers().lastHeader("ff-from").value(), UTF_8))
        .isEqualTo("posts-1-7-0");
  }

  @Test
  void offsetAdvancesOnlyWithTheLastEffectOfABatch() {
    ProducerRecord<byte[], byte[]> sent = createBatchOfTwoEffects();
    var record = new ConsumerRecord<byte[], byte[]>("relay", 0, OFFSET, null, sent.value());
    sent.headers().forEach(record.headers()::add);

    assertThat(
            EffectBatch.unpackEffects(
                new InputRecord(Topic.RELAY, record, 0, new PartitionClock())))
        .extracting(
            it ->
                ProcessorSchema.REGISTRY.findEffectType(it.envelope.tag()).codec().decode(it.value),
            it -> it.envelope.sequence(),
            it -> it.getNextPosition().offset())
        .containsExactly(tuple(EFFECTS.get(0), 7L, OFFSET), tuple(EFFECTS.get(1), 8L, OFFSET + 1));
  }

  private static InputRecord toInput(ProducerRecord<byte[], byte[]> sent, int length) {
    var record =
        new ConsumerRecord<byte[], byte[]>(
            "relay", 0, OFFSET, null, Arrays.copyOf(sent.value(), length));
    sent.headers().forEach(record.headers()::add);
    return new InputRecord(Topic.RELAY, record, 0, new PartitionClock());
  }

  @Test
  void effectsOfAnyLengthAreUnpackedAndATruncatedBatchIsNot() {
    for (int length : new int[] {0, 254, 255, 256, 510, 70_000}) {
      EffectBatch batch = new EffectBatch(Topic.POSTS, 1, EffectProgress.START);
      batch.addEffect((short) -2, new byte[length]);
      ProducerRecord<byte[], byte[]> sent = batch.drainToRecord("relay", 0);

      assertThat(EffectBatch.unpackEffects(toInput(sent, sent.value().length)))
          .extracting(it -> it.value.length, it -> it.envelope.checksum())
          .containsExactly(tuple(length, batch.getProgress().checksum()));
      InputRecord truncated = toInput(sent, sent.value().length - 1);
      assertThat(EffectBatch.unpackEffects(truncated)).containsExactly(truncated);
    }
  }
}
