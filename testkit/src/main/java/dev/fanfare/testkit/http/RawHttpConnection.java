package dev.fanfare.testkit.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * One HTTP/1.1 connection that writes exactly the provided bytes. It covers what the JDK's client
 * forbids: malformed or partial requests, a custom Host header, and responses that are never read.
 *
 * <p>In every method, {@code request} is a method and a target, such as "GET /v1/posts", and each
 * of {@code headerLines} has the form "Name: value".
 */
public final class RawHttpConnection implements AutoCloseable {
  private static final int READ_TIMEOUT_MILLIS = 60_000;

  private final Socket socket;
  private final InputStream in;

  RawHttpConnection(String host, int port) {
    try {
      socket = new Socket(host, port);
      socket.setSoTimeout(READ_TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      in = new BufferedInputStream(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot connect to " + host + ":" + port, e);
    }
  }

  /** Sends a request without a body and reads the response. */
  public ApiResponse send(String request, String... headerLines) {
    writeHead(request, headerLines);
    return readResponse();
  }

  /** Sends a JSON body, after {@link ApiClient#toDoubleQuotes}, and reads the response. */
  public ApiResponse sendJson(String request, String singleQuotedJson, String... headerLines) {
    byte[] body = ApiClient.toDoubleQuotes(singleQuotedJson).getBytes(UTF_8);
    return sendBytes(request, body, headerLines);
  }

  /** Sends {@code body} with its Content-Length and reads the response. */
  public ApiResponse sendBytes(String request, byte[] body, String... headerLines) {
    String[] allHeaderLines = Arrays.copyOf(headerLines, headerLines.length + 1);
    allHeaderLines[headerLines.length] = "Content-Length: " + body.length;
    writeHead(request, allHeaderLines);
    write(body);
    return readResponse();
  }

  /** Writes the request line and headers. Adds a Host header if {@code headerLines} has none. */
  public void writeHead(String request, String... headerLines) {
    StringBuilder head = new StringBuilder(request + " HTTP/1.1\r\n");
    if (Arrays.stream(headerLines).noneMatch(line -> line.startsWith("Host:"))) {
      head.append("Host: localhost:").append(socket.getPort()).append("\r\n");
    }
    Arrays.stream(headerLines).forEach(line -> head.append(line).append("\r\n"));
    write(head.append("\r\n").toString().getBytes(UTF_8));
  }

  public void write(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads one response. If it has no Content-Length, as for a stream, reads only its head. */
  public ApiResponse readResponse() {
    try {
      int status = Integer.parseInt(readLine().split(" ", 3)[1]);
      Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (String line = readLine(); !line.isEmpty(); line = readLine()) {
        String[] header = line.split(": ?", 2);
        headers.merge(header[0], header[1], (first, second) -> first + ", " + second);
      }
      byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
      return new ApiResponse(status, headers, new String(body, UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns true if response bytes can be read without blocking. */
  public boolean hasResponse() throws IOException {
    return in.available() > 0;
  }

  /** Blocks until the server sends a byte or closes the connection; returns true if it closed. */
  public boolean isClosedByServer() throws IOException {
    return in.read() < 0;
  }

  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the server closed the connection within the response head");
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
