package dev.fanfare.processor.formatone;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Json;
import dev.fanfare.events.Limits;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.ConvertedEvent;
import dev.fanfare.processor.Removal;
import dev.fanfare.processor.formatone.FormatOneView.ViewKey;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Converts each live post to the post as it was sent and its edits, and each deleted post to a
 * tombstone.
 */
record PostConverter(FormatOneView view, ConvertedLogWriter writer, BoardConverter boards) {
  /** Precedes the time of any edit. */
  private static final long MIN_EDIT_MILLIS = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();

  /** An element of the {@code standings} hash. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record FormatOnePostState(
      @Nullable String user,
      long timeMillis,
      @Nullable String group,
      long up,
      long down,
      long likes,
      long bodyVersion,
      long lastVoteAppendMillis,
      boolean votersExpired,
      boolean deleted) {}

  /**
   * An element of the {@code bodies} hash.
   *
   * @param post the fields as last edited
   * @param unedited the fields as first sent; null until the first edit
   * @param editedMillis the time of each field's latest edit
   */
  record FormatOnePostBody(
      ObjectNode post,
      @Nullable ObjectNode unedited,
      Map<String, Long> editedMillis,
      List<String> mentions,
      List<String> hashtags,
      List<String> urls) {}

  void convertShard(int shard) {
    Map<String, FormatOnePostState> livePosts = new LinkedHashMap<>();
    ViewKey states = new ViewKey(shard, "standings", FormatOneView.SHARD);
    // The ranking by time lists each live post once, oldest first.
    view.scanIndexedFields(
        new ViewKey(shard, "by-new", FormatOneView.SHARD),
        states,
        (key, post, json) -> {
          livePosts.put(post, Json.read(json, FormatOnePostState.class));
          if (livePosts.size() == FormatOneView.PAGE_SIZE) {
            convertPage(shard, livePosts);
            livePosts.clear();
          }
        });
    convertPage(shard, livePosts);
    view.scanHashes(
        List.of(states),
        (key, post, json) -> {
          if (Json.read(json, FormatOnePostState.class).deleted()) {
            writer.appendPlaceholder(shard, Removal.TOMBSTONE, new PostDelete(post).event());
          }
        });
  }

  private void convertPage(int shard, Map<String, FormatOnePostState> livePosts) {
    Iterator<byte[]> bodies =
        view.fetchFields(
                new ViewKey(shard, "bodies", FormatOneView.SHARD), List.copyOf(livePosts.keySet()))
            .iterator();
    livePosts.forEach(
        (post, state) -> {
          FormatOnePostBody body = Json.read(bodies.next(), FormatOnePostBody.class);
          boards.addPostHashtags(state.timeMillis(), body.hashtags());
          convertPost(
              shard,
              post,
              state,
              Objects.requireNonNullElse(body.unedited(), body.post()).deepCopy());
          convertEdits(shard, post, body);
        });
  }

  /** The times are in headers, so that an event of the maximum size does not grow. */
  private void convertPost(int shard, String post, FormatOnePostState state, ObjectNode event) {
    event.put("type", EventType.POST.toString());
    if (state.votersExpired()) {
      if (Math.max(state.up(), state.down()) > Limits.MAX_AMOUNT) {
        throw new Unusable(
            "nothing was changed: the post %s has more than %d votes, which cannot be converted; delete it with Fanfare 0.1, then upgrade"
                .formatted(Refusal.quote(post), Limits.MAX_AMOUNT));
      }
      event.put("up", state.up()).put("down", state.down());
    }
    Map<String, JsonNode> movedFields = new LinkedHashMap<>();
    byte[] value = Json.write(event);
    for (Iterator<String> fields =
            List.of("content", "data", "title", "mentions", "link").iterator();
        value.length > Limits.MAX_EVENT_BYTES && fields.hasNext();
        value = Json.write(event)) {
      String field = fields.next();
      if (event.has(field)) {
        movedFields.put(field, event.remove(field));
      }
    }
    writer.appendRecord(
        Topic.POSTS,
        shard,
        new ConvertedEvent(state.timeMillis(), state.votersExpired(), null, null).toHeader(),
        value);
    appendEdits(shard, post, MIN_EDIT_MILLIS, movedFields);
  }

  private void convertEdits(int shard, String post, FormatOnePostBody body) {
    Map<Long, Map<String, JsonNode>> fieldsByTime = new TreeMap<>();
    body.editedMillis()
        .forEach(
            (field, timeMillis) ->
                fieldsByTime
                    .computeIfAbsent(timeMillis, unused -> new LinkedHashMap<>())
                    .put(field, body.post().required(field)));
    fieldsByTime.forEach((timeMillis, fields) -> appendEdits(shard, post, timeMillis, fields));
  }

  /** Appends one edit with all of {@code fields}, or more if that would exceed the size limit. */
  private void appendEdits(int shard, String post, long timeMillis, Map<String, JsonNode> fields) {
    Deque<String> remaining = new ArrayDeque<>(fields.keySet());
    while (!remaining.isEmpty()) {
      ObjectNode edit =
          JsonNodeFactory.instance
              .objectNode()
              .put("type", EventType.POST_EDIT.toString())
              .put("post", post);
      byte[] value = null;
      for (; !remaining.isEmpty(); remaining.remove()) {
        byte[] extended =
            Json.write(edit.set(remaining.element(), fields.get(remaining.element())));
        if (extended.length > Limits.MAX_EVENT_BYTES) {
          break;
        }
        value = extended;
      }
      if (value == null) {
        throw new Unusable(
            "nothing was changed: \"%s\" of the post %s exceeds %d bytes as stored; shorten or delete it with Fanfare 0.1, then upgrade"
                .formatted(remaining.element(), Refusal.quote(post), Limits.MAX_EVENT_BYTES));
      }
      writer.appendRecord(Topic.POSTS, shard, ConvertedEvent.ofTime(timeMillis).toHeader(), value);
    }
  }
}
