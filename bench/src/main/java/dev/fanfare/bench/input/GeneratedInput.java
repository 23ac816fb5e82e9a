package dev.fanfare.bench.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Action;
import dev.fanfare.events.EventJson;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The encoded records of a workload, so that every contender receives identical bytes. Events have
 * UUIDs, and times 1 ms apart that end at the time of generation. Records are packed into large
 * buffers, which keeps garbage collection short in the JVM that also hosts the broker.
 */
public final class GeneratedInput {
  private static final int CHUNK_BYTES = 8 << 20;
  private static final int DUPLICATE_INTERVAL = 100;

  /** A Kafka record. {@code topicIndex} is its index in {@link #getTopics}. */
  @SuppressWarnings("ArrayRecordComponent") // Records are never compared.
  public record EncodedRecord(int topicIndex, byte[] key, byte[] value) {}

  private final WorkloadSpec workload;
  private final ExpectedValues expectedValues = new ExpectedValues();
  private final List<String> topics = new ArrayList<>();
  private final List<ByteBuffer> chunks =
      new ArrayList<>(List.of(ByteBuffer.allocate(CHUNK_BYTES)));
  private final LongArrayList recordPositions = new LongArrayList();
  private int duplicateCount;

  public GeneratedInput(WorkloadSpec workload) {
    this.workload = workload;
    SplittableRandom random = new SplittableRandom(1);
    Instant startTime =
        Instant.ofEpochMilli(System.currentTimeMillis() - workload.getRecordCount());
    for (int index = 0; index < workload.setupCount(); index++) {
      Instant time =
          startTime.plusMillis(index).minusSeconds(workload.ageSeconds().applyAsInt(index));
      addEvent(workload.setupGenerator().generateAction(index, random), time, random);
    }
    for (int index = 0; index < workload.warmUpCount() + workload.timedCount(); index++) {
      if (workload.hasDuplicates() && index % DUPLICATE_INTERVAL == DUPLICATE_INTERVAL - 1) {
        // Half of the duplicates are recent. The others have any age, so they cross batches.
        int distance = 1 + random.nextInt(random.nextBoolean() ? DUPLICATE_INTERVAL - 1 : index);
        recordPositions.add(recordPositions.getLong(recordPositions.size() - distance));
        duplicateCount++;
      } else {
        Action action = workload.streamGenerator().generateAction(index - duplicateCount, random);
        addEvent(action, startTime.plusMillis(recordPositions.size()), random);
      }
    }
  }

  private void addEvent(Action action, Instant time, SplittableRandom random) {
    expectedValues.addAction(action);
    String topic = action.type().getTopic().toString();
    if (!topics.contains(topic)) {
      topics.add(topic);
    }
    byte[] key = action.key().getBytes(UTF_8);
    byte[] value =
        EventJson.write(
            action.withId(new UUID(random.nextLong(), random.nextLong()).toString()).at(time));
    if (chunks.get(chunks.size() - 1).remaining() < 2 + Short.BYTES + key.length + value.length) {
      chunks.add(ByteBuffer.allocate(CHUNK_BYTES));
    }
    ByteBuffer chunk = chunks.get(chunks.size() - 1);
    recordPositions.add((chunks.size() - 1L) * CHUNK_BYTES + chunk.position());
    chunk.put((byte) topics.indexOf(topic)).put((byte) key.length).putShort((short) value.length);
    chunk.put(key).put(value);
  }

  public EncodedRecord getRecord(int index) {
    long position = recordPositions.getLong(index);
    ByteBuffer chunk =
        chunks
            .get((int) (position / CHUNK_BYTES))
            .duplicate()
            .position((int) (position % CHUNK_BYTES));
    EncodedRecord record =
        new EncodedRecord(chunk.get(), new byte[chunk.get()], new byte[chunk.getShort()]);
    chunk.get(record.key()).get(record.value());
    return record;
  }

  /** Returns the JSON of every record, in order. */
  public Stream<byte[]> streamValues() {
    return IntStream.range(0, recordPositions.size()).mapToObj(index -> getRecord(index).value());
  }

  /** Returns the Kafka topics that have records, without the namespace. */
  public List<String> getTopics() {
    return topics;
  }

  public WorkloadSpec getWorkload() {
    return workload;
  }

  public int getDuplicateCount() {
    return duplicateCount;
  }

  /** Returns the correct values once every record is applied. */
  public Map<CheckedValue, Long> computeExpectedValues() {
    return expectedValues.computeValues();
  }
}
