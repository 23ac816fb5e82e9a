package dev.fanfare.bench.baselines;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A minimal pipelining Redis client for one thread. It has no future, event loop or object for each
 * argument, so that a client library's overhead does not count against a baseline.
 */
public final class RespConnection implements AutoCloseable {
  private final Socket socket;
  private final InputStream input;
  private final FastByteArrayOutputStream output = new FastByteArrayOutputStream(1 << 20);
  private int bufferedCommandCount;
  private int pendingReplyCount;

  public RespConnection(String redisUri) throws IOException {
    URI uri = URI.create(redisUri);
    socket = new Socket(uri.getHost(), uri.getPort());
    socket.setTcpNoDelay(true);
    input = new BufferedInputStream(socket.getInputStream(), 1 << 16);
  }

  /** Buffers {@code command} until {@link #sendPipeline}, and clears it. */
  public void addCommand(RespArguments command) {
    command.drainAsCommand(output);
    bufferedCommandCount++;
  }

  /** Buffers the command that stores the next offset to consume from {@code partition}. */
  public void addOffsetCommand(TopicPartition partition, long nextOffset) {
    addCommand(
        new RespArguments()
            .add("HSET")
            .add(BaselineKeys.OFFSETS)
            .add(partition.toString())
            .add(nextOffset));
  }

  int getBufferedCommandCount() {
    return bufferedCommandCount;
  }

  /** Waits for the previous pipeline's replies, then sends the buffered commands. */
  public void sendPipeline() throws IOException {
    readReplies();
    socket.getOutputStream().write(output.array, 0, output.length);
    output.reset();
    pendingReplyCount = bufferedCommandCount;
    bufferedCommandCount = 0;
  }

  /** Waits for all pending replies. Each is a String, a Long, a List or null. */
  public List<@Nullable Object> readReplies() throws IOException {
    List<@Nullable Object> replies = new ArrayList<>(pendingReplyCount);
    for (; pendingReplyCount > 0; pendingReplyCount--) {
      replies.add(readReply());
    }
    return replies;
  }

  /** Sends {@code command} after all buffered ones, and returns its reply. */
  Object executeCommand(RespArguments command) throws IOException {
    addCommand(command);
    sendPipeline();
    List<@Nullable Object> replies = readReplies();
    return Objects.requireNonNull(replies.get(replies.size() - 1));
  }

  /** Loads the Lua resource {@code resourceName} with SCRIPT LOAD, and returns its SHA-1. */
  String loadScript(String resourceName) throws IOException {
    try (InputStream source =
        Objects.requireNonNull(RespConnection.class.getResourceAsStream(resourceName))) {
      byte[] script = source.readAllBytes();
      return (String)
          executeCommand(new RespArguments().add("SCRIPT").add("LOAD").add(script, script.length));
    }
  }

  private @Nullable Object readReply() throws IOException {
    int type = input.read();
    String line = readLine();
    if (type == '+') {
      return line;
    }
    if (type == '-') {
      throw new IOException("Redis returned an error: " + line);
    }
    long number = Long.parseLong(line);
    if (type == ':') {
      return number;
    }
    if (number < 0) {
      return null;
    }
    if (type == '$') {
      String text = new String(input.readNBytes((int) number), UTF_8);
      readLine();
      return text;
    }
    List<@Nullable Object> elements = new ArrayList<>();
    while (elements.size() < number) {
      elements.add(readReply());
    }
    return elements;
  }

  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = input.read(); next != '\r'; next = input.read()) {
      if (next < 0) {
        throw new EOFException("Redis closed the connection");
      }
      line.append((char) next);
    }
    input.skipNBytes(1);
    return line.toString();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
