package dev.fanfare.testkit.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A minimal Redis client that opens a connection per command, so that a server restart leaves no
 * stale connection.
 */
final class RespClient {
  private RespClient() {}

  /** Executes {@code command} and returns the reply as text, one line per array element. */
  static String execute(int port, String... command) {
    return send(port, encodeArguments(command)).stream()
        .map(element -> new String(element, UTF_8))
        .collect(joining("\n"));
  }

  static List<byte[]> encodeArguments(String... arguments) {
    return Stream.of(arguments).map(argument -> argument.getBytes(UTF_8)).toList();
  }

  /**
   * Sends {@code command} and returns the flattened elements of the reply without nils. Throws
   * IllegalStateException on an error reply.
   */
  static List<byte[]> send(int port, List<byte[]> command) {
    ByteArrayOutputStream request = new ByteArrayOutputStream();
    request.writeBytes(("*" + command.size() + "\r\n").getBytes(UTF_8));
    for (byte[] argument : command) {
      request.writeBytes(("$" + argument.length + "\r\n").getBytes(UTF_8));
      request.writeBytes(argument);
      request.writeBytes("\r\n".getBytes(UTF_8));
    }
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout((int) Polling.TIMEOUT.toMillis());
      request.writeTo(socket.getOutputStream());
      List<byte[]> elements = new ArrayList<>();
      readReply(new BufferedInputStream(socket.getInputStream()), elements);
      return elements;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void readReply(InputStream in, List<byte[]> elements) throws IOException {
    int type = in.read();
    String line = readLine(in);
    switch (type) {
      case '-' -> throw new IllegalStateException(line);
      case '$' -> {
        if (!line.equals("-1")) {
          elements.add(in.readNBytes(Integer.parseInt(line)));
          in.skipNBytes(2);
        }
      }
      case '*' -> {
        for (int remaining = Integer.parseInt(line); remaining > 0; remaining--) {
          readReply(in, elements);
        }
      }
      default -> elements.add(line.getBytes(UTF_8));
    }
  }

  private static String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("Redis closed the connection");
      }
      line.write(next);
    }
    return line.toString(UTF_8).stripTrailing();
  }
}
