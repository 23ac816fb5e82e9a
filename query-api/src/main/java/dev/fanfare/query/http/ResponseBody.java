package dev.fanfare.query.http;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfare.events.Json;
import dev.fanfare.features.query.QueryExecutor;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A serialized response body and its ETag.
 *
 * @param columns the fields of the items, in CSV column order
 * @param next the cursor of the next page
 * @param isGzipped whether {@code content} is compressed
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by etag, never as a record.
public record ResponseBody(
    byte[] content, String etag, List<String> columns, @Nullable String next, boolean isGzipped)
    implements QueryExecutor.CacheableResult {
  private static final String WEAK_PREFIX = "W/";

  public static ResponseBody of(byte[] content, List<String> columns, @Nullable String next) {
    String etag = '"' + Long.toHexString(Hashing.komihash5_0().hashBytesToLong(content)) + '"';
    return new ResponseBody(content, etag, columns, next, false);
  }

  public static ResponseBody of(byte[] json) {
    return of(json, List.of(), null);
  }

  public static ResponseBody ofJson(Object value) {
    return of(Json.write(value));
  }

  @Override
  public long bytes() {
    return content.length;
  }

  /**
   * Returns this body compressed, unless it is too small. A strong ETag identifies exact bytes, so
   * the result has the weak form of this one. Call it on a worker thread.
   */
  public ResponseBody toGzipped() {
    return GzipEncoding.isCompressible(content)
        ? new ResponseBody(
            GzipEncoding.compressBytes(content), WEAK_PREFIX + etag, columns, next, true)
        : this;
  }

  /**
   * Returns whether the If-None-Match header of {@code request} weakly matches this body's ETag.
   */
  public boolean matchesIfNoneMatch(HttpServerRequest request) {
    String ifNoneMatch = request.getHeader(HttpHeaders.IF_NONE_MATCH);
    return ifNoneMatch != null
        && (ifNoneMatch.contains(isGzipped ? etag.substring(WEAK_PREFIX.length()) : etag)
            || ifNoneMatch.equals("*"));
  }
}
