package dev.fanfare.bench.baselines;

import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** Pipelines one call of event.lua for each event. */
public final class PerEventLuaSink implements BaselineSink {
  private static final String SCRIPT_NAME = "event.lua";
  private static final int COMMANDS_PER_PIPELINE = 1000;

  private final RespConnection redis;
  private final String scriptSha;
  private final RespArguments command = new RespArguments();

  PerEventLuaSink(String redisUri) throws IOException {
    redis = new RespConnection(redisUri);
    scriptSha = redis.loadScript(SCRIPT_NAME);
  }

  /**
   * Loads event.lua into Redis, and writes the calls for {@code events} to {@code file} as RESP.
   */
  public static void writePipeFile(String redisUri, Stream<byte[]> events, Path file)
      throws IOException {
    FastByteArrayOutputStream output = new FastByteArrayOutputStream();
    try (RespConnection connection = new RespConnection(redisUri)) {
      String sha = connection.loadScript(SCRIPT_NAME);
      BaselineEvent event = new BaselineEvent();
      RespArguments call = new RespArguments();
      events.forEach(
          json -> {
            event.parseJson(json);
            encodeCall(sha, event, call).drainAsCommand(output);
          });
    }
    output.trim();
    Files.write(file, output.array);
  }

  @Override
  public void addEvent(TopicPartition partition, BaselineEvent event) throws IOException {
    redis.addCommand(encodeCall(scriptSha, event, command));
    if (redis.getBufferedCommandCount() >= COMMANDS_PER_PIPELINE) {
      redis.sendPipeline();
    }
  }

  @Override
  public void commitBatch(TopicPartition partition, long startOffset, long endOffset)
      throws IOException {
    redis.addOffsetCommand(partition, endOffset);
    redis.sendPipeline();
  }

  private static RespArguments encodeCall(String sha, BaselineEvent event, RespArguments call) {
    call.add("EVALSHA")
        .add(sha)
        .add(0)
        .add(event.type.jsonName)
        .add("id:" + event.id)
        .add(event.subject)
        .add(event.amount);
    return switch (event.type) {
      case CLICK -> call.add("board:" + event.computeEpochDay());
      case POST, POST_EDIT ->
          call.add(event.user).add(event.timeMillis).add(event.title).add(event.content);
      default -> call.add(event.user).add(event.timeMillis);
    };
  }
}
