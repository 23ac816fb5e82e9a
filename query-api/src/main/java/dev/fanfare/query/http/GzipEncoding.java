package dev.fanfare.query.http;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.ParsedHeaderValue;
import io.vertx.ext.web.RoutingContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** The gzip content coding of responses. */
public final class GzipEncoding {
  /** A smaller body fits in one packet either way. */
  private static final int MIN_BODY_BYTES = 1024;

  private static final String GZIP = "gzip";

  private GzipEncoding() {}

  public static boolean isCompressible(byte[] content) {
    return content.length >= MIN_BODY_BYTES;
  }

  /** Returns whether the request's Accept-Encoding header allows gzip. */
  public static boolean isAccepted(RoutingContext ctx) {
    String header = ctx.request().getHeader(HttpHeaders.ACCEPT_ENCODING);
    if (header == null) {
      return false;
    }
    if (header.startsWith(GZIP) && header.indexOf(';') < 0) {
      return true;
    }
    boolean acceptsAny = false;
    for (ParsedHeaderValue coding : ctx.parsedHeaders().acceptEncoding()) {
      String name = coding.value().strip();
      if (name.equalsIgnoreCase(GZIP)) {
        return coding.weight() > 0;
      }
      acceptsAny |= name.equals("*") && coding.weight() > 0;
    }
    return acceptsAny;
  }

  /** Declares that the body of {@code response} is the result of {@link #compressBytes}. */
  public static HttpServerResponse setContentEncoding(HttpServerResponse response) {
    return response.putHeader(HttpHeaders.CONTENT_ENCODING, GZIP);
  }

  /** Compresses at the fastest level. Call it on a worker thread. */
  static byte[] compressBytes(byte[] content) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (GZIPOutputStream out =
        new GZIPOutputStream(compressed) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        }) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteArray();
  }
}
