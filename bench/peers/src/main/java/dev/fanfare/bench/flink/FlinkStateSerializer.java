package dev.fanfare.bench.flink;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongIterator;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Avoids Kryo, and writes each state's collection as one byte array. */
public final class FlinkStateSerializer extends TypeSerializerSingleton<FlinkState> {
  private static final long serialVersionUID = 1;

  /** The type flag, the partition, the time and two counts. */
  private static final int HEADER_BYTES = 2 + Long.BYTES + 2 * Integer.BYTES;

  /** The snapshot that Flink requires of every state serializer. */
  public static final class FlinkStateSerializerSnapshot
      extends SimpleTypeSerializerSnapshot<FlinkState> {
    public FlinkStateSerializerSnapshot() {
      super(FlinkStateSerializer::new);
    }
  }

  @Override
  public boolean isImmutableType() {
    return false;
  }

  @Override
  public FlinkState createInstance() {
    return new FlinkState();
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public FlinkState copy(FlinkState source) {
    FlinkState copy = new FlinkState();
    copy.name = source.name;
    copy.partition = source.partition;
    copy.time = source.time;
    copy.upCount = source.upCount;
    copy.downCount = source.downCount;
    copy.idHashes = source.idHashes == null ? null : source.idHashes.clone();
    copy.ballotsByUserHash =
        source.ballotsByUserHash == null ? null : source.ballotsByUserHash.clone();
    return copy;
  }

  @Override
  public FlinkState copy(FlinkState source, FlinkState reuse) {
    return copy(source);
  }

  @Override
  public void copy(DataInputView input, DataOutputView output) throws IOException {
    serialize(deserialize(input), output);
  }

  @Override
  public void serialize(FlinkState state, DataOutputView output) throws IOException {
    ByteBuffer buffer;
    if (state.idHashes != null) {
      buffer = createBuffer(state, state.idHashes.size());
      for (LongIterator idHashes = state.idHashes.iterator(); idHashes.hasNext(); ) {
        buffer.putLong(idHashes.nextLong());
      }
    } else {
      Long2LongOpenHashMap ballots = Objects.requireNonNull(state.ballotsByUserHash);
      buffer = createBuffer(state, 2 * ballots.size());
      ballots
          .long2LongEntrySet()
          .fastForEach(entry -> buffer.putLong(entry.getLongKey()).putLong(entry.getLongValue()));
    }
    output.writeUTF(state.name);
    output.writeInt(buffer.capacity());
    output.write(buffer.array(), buffer.arrayOffset(), buffer.capacity());
  }

  private static ByteBuffer createBuffer(FlinkState state, int longCount) {
    return ByteBuffer.allocate(HEADER_BYTES + Long.BYTES * longCount)
        .put((byte) (state.idHashes != null ? 1 : 0))
        .put((byte) state.partition)
        .putLong(state.time)
        .putInt(state.upCount)
        .putInt(state.downCount);
  }

  @Override
  public FlinkState deserialize(DataInputView input) throws IOException {
    FlinkState state = new FlinkState();
    state.name = input.readUTF();
    byte[] bytes = new byte[input.readInt()];
    input.readFully(bytes);
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    boolean isTopic = buffer.get() == 1;
    state.partition = buffer.get();
    state.time = buffer.getLong();
    state.upCount = buffer.getInt();
    state.downCount = buffer.getInt();
    if (isTopic) {
      state.idHashes = new LongOpenHashSet(buffer.remaining() / Long.BYTES);
      while (buffer.hasRemaining()) {
        state.idHashes.add(buffer.getLong());
      }
    } else {
      state.ballotsByUserHash = FlinkState.createBallotMap(buffer.remaining() / (2 * Long.BYTES));
      while (buffer.hasRemaining()) {
        state.ballotsByUserHash.put(buffer.getLong(), buffer.getLong());
      }
    }
    return state;
  }

  @Override
  public FlinkState deserialize(FlinkState reuse, DataInputView input) throws IOException {
    return deserialize(input);
  }

  @Override
  public TypeSerializerSnapshot<FlinkState> snapshotConfiguration() {
    return new FlinkStateSerializerSnapshot();
  }
}
