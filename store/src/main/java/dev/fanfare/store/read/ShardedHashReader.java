package dev.fanfare.store.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.Table;
import io.lettuce.core.KeyValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Reads fields of a table that has one hash per shard and is sharded by field. Concurrent lookups
 * are coalesced into shared HMGETs.
 */
public final class ShardedHashReader {
  /** Keeps one HMGET short even if all its values have the maximum size. */
  private static final int MAX_FIELDS_PER_REQUEST = 128;

  /** The placeholder for a field whose reply is outstanding. */
  private static final byte[] REQUESTED = {};

  private record ShardRequest(int shard, List<String> fields) {}

  private final GenerationReader reader;
  private final Table<?> table;
  private final RequestCoalescer<List<String>, Map<String, byte[]>> coalescer =
      new RequestCoalescer<>(this::fetchBatch);

  public ShardedHashReader(GenerationReader reader, Table<?> table) {
    this.reader = reader;
    this.table = table;
  }

  /**
   * Fetches the encoded values of those {@code fields} that exist. The result is shared with
   * coalesced lookups: it may contain other fields, and must not be modified.
   */
  public CompletableFuture<Map<String, byte[]>> fetchValues(List<String> fields) {
    return fields.isEmpty() ? completedFuture(Map.of()) : coalescer.submit(fields);
  }

  private CompletableFuture<Map<String, byte[]>> fetchBatch(List<List<String>> fieldLists) {
    int fieldCount = 0;
    for (List<String> fields : fieldLists) {
      fieldCount += fields.size();
    }
    Map<String, byte[]> values = new HashMap<>(2 * fieldCount);
    List<ShardRequest> requests = new ArrayList<>();
    ShardRequest[] openRequests = new ShardRequest[reader.getShardCount()];
    for (List<String> fields : fieldLists) {
      for (String field : fields) {
        if (values.put(field, REQUESTED) == null) {
          int shard = reader.getSettings().computeShard(field);
          if (openRequests[shard] == null
              || openRequests[shard].fields().size() == MAX_FIELDS_PER_REQUEST) {
            openRequests[shard] = new ShardRequest(shard, new ArrayList<>());
            requests.add(openRequests[shard]);
          }
          openRequests[shard].fields().add(field);
        }
      }
    }
    return ChunkedCalls.map(requests, this::sendRequest)
        .thenApply(
            replies -> {
              for (int i = 0; i < requests.size(); i++) {
                List<String> fields = requests.get(i).fields();
                for (int j = 0; j < fields.size(); j++) {
                  if (replies.get(i).get(j).hasValue()) {
                    values.put(fields.get(j), replies.get(i).get(j).getValue());
                  } else {
                    values.remove(fields.get(j));
                  }
                }
              }
              return values;
            });
  }

  private CompletionStage<List<KeyValue<byte[], byte[]>>> sendRequest(ShardRequest request) {
    byte[] key = reader.getShardKeys(request.shard()).getKey(table, KeyFamily.SHARD);
    return reader
        .getConnection()
        .getCommands()
        .hmget(key, GenerationReader.encodeUtf8(request.fields()));
  }
}
