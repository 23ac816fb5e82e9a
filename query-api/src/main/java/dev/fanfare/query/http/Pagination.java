package dev.fanfare.query.http;

import dev.fanfare.events.Json;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.features.posts.RenderedPostList;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import io.vertx.ext.web.RoutingContext;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Converts a request's page parameters to a {@link PageRequest}, and renders the resulting page
 * with its next cursor.
 */
public final class Pagination {

  private static final Pattern POSITION_PARAMETER = Pattern.compile("(cursor|page)=.*");
  private static final Pattern ILLEGAL_URI_CHARACTER = Pattern.compile("[^-\\w.~%!$&'()*+,;=:@/?]");

  private final String listId;
  private final @Nullable PageCursor cursor;
  private final PageRequest pageRequest;

  /**
   * Parses the page parameters, or throws a 400 {@link ProblemException}.
   *
   * @param listIdentity the values that identify this list; a cursor is valid only for the same
   *     values
   */
  public Pagination(RequestParameters parameters, @Nullable Object... listIdentity) {
    this(PageParameters.DEFAULT_LIMIT, parameters, listIdentity);
  }

  /** Parses the page parameters of a list whose default {@code limit} is {@code defaultLimit}. */
  public Pagination(
      int defaultLimit, RequestParameters parameters, @Nullable Object... listIdentity) {
    this.listId = Arrays.toString(listIdentity);
    PageParameters page = PageParameters.from(parameters, defaultLimit);
    cursor = page.cursor() == null ? null : PageCursor.decode(page.cursor(), listId);
    pageRequest =
        new PageRequest(cursor == null ? null : cursor.position(), page.offset(), page.limit());
  }

  /**
   * Returns the name on which {@code around} centers the page, or null. A cursor overrides it, so
   * that {@code next} continues downward with the same parameters.
   */
  public static @Nullable String parseAround(RequestParameters parameters) {
    String around = parameters.getName("around");
    if (around != null && parameters.has("page")) {
      throw ProblemException.invalidParameter("page", "cannot be combined with \"around\"");
    }
    return parameters.has("cursor") ? null : around;
  }

  public static void requireFirstPage(RequestParameters parameters) {
    if (parameters.has("cursor") || PageParameters.from(parameters).offset() > 0) {
      throw ProblemException.invalidParameter(
          parameters.has("cursor") ? "cursor" : "page",
          "is not allowed for a stream, which sends only the first page");
    }
  }

  /**
   * Returns the request's path and query, with {@code cursor} replacing its position parameters.
   */
  public static String buildNextLink(RoutingContext ctx, String cursor) {
    String query = Objects.requireNonNullElse(ctx.request().query(), "");
    String otherParameters =
        Arrays.stream(query.split("&"))
            .filter(pair -> !pair.isEmpty() && !POSITION_PARAMETER.matcher(pair).matches())
            .map(pair -> pair + "&")
            .collect(Collectors.joining());
    return ILLEGAL_URI_CHARACTER
        .matcher(ctx.request().path() + "?" + otherParameters + "cursor=" + cursor)
        .replaceAll(raw -> "%%%02X".formatted((int) raw.group().charAt(0)));
  }

  public PageRequest getPageRequest() {
    return pageRequest;
  }

  /**
   * Returns the cursor's day or hour, so that paging through the current one continues after its
   * end.
   */
  public @Nullable Long getCursorBucketIndex() {
    return cursor == null ? null : (Long) (long) cursor.bucketIndex();
  }

  public ResponseBody renderPage(Page<?> page, List<String> columns) {
    return renderPage(page, columns, Map.of());
  }

  public ResponseBody renderPage(Page<?> page, List<String> columns, long total) {
    return renderPage(page, columns, Map.of("total", total));
  }

  public ResponseBody renderPage(Page<?> page, List<String> columns, Map<String, ?> extraFields) {
    return renderPage(page, columns, extraFields, 0);
  }

  /**
   * Renders {@code page} followed by {@code extraFields}, and stores {@code bucketIndex} in the
   * next cursor.
   */
  public ResponseBody renderPage(
      Page<?> page, List<String> columns, Map<String, ?> extraFields, long bucketIndex) {
    String next = encodeNextCursor(page, bucketIndex);
    return ResponseBody.of(writePageJson(page.items(), next, extraFields), columns, next);
  }

  /** Serializes the envelope of a list: {@code items}, {@code next}, then {@code extraFields}. */
  public static byte[] writePageJson(
      List<?> items, @Nullable String next, Map<String, ?> extraFields) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("items", items);
    json.put("next", next);
    json.putAll(extraFields);
    return Json.write(json);
  }

  /** Renders a page of posts by concatenating their pre-rendered JSON. */
  public ResponseBody renderPostPage(
      Page<RenderedPost> page, List<String> columns, boolean withData) {
    String next = encodeNextCursor(page, 0);
    return ResponseBody.of(
        new RenderedPostList(page.items(), next).toJson(withData), columns, next);
  }

  /** Encodes a cursor for another list than the request's, such as a nested one. */
  public static String encodeCursor(ScoredMember position, Object... listIdentity) {
    return new PageCursor(position, 0).encode(Arrays.toString(listIdentity));
  }

  private @Nullable String encodeNextCursor(Page<?> page, long bucketIndex) {
    return page.next() == null
        ? null
        : new PageCursor(page.next(), Math.toIntExact(bucketIndex)).encode(listId);
  }
}
