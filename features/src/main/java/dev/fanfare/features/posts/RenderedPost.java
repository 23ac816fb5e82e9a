package dev.fanfare.features.posts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.fanfare.events.Field;
import dev.fanfare.events.Json;
import dev.fanfare.features.links.LinkQuery;
import dev.fanfare.features.links.LinkSchema;
import dev.fanfare.features.links.ShortLinkJson;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A live post, rendered for a response. Its JSON is stored as separate fragments, so a vote
 * re-renders only the counts, and a page is assembled by copying bytes.
 */
public final class RenderedPost {
  private static final byte[] EMPTY = {};
  private static final byte[] DATA_PREFIX = ",\"data\":".getBytes(UTF_8);
  private static final byte[] JSON_NULL = "null".getBytes(UTF_8);
  private static final int OVERHEAD_BYTES = 512;

  @JsonInclude(JsonInclude.Include.ALWAYS)
  private record PostJson(
      String id,
      String user,
      String time,
      @Nullable String title,
      @Nullable String content,
      @Nullable String format,
      @Nullable String link,
      @Nullable String group,
      List<String> groups,
      @JsonProperty("reply_to") @Nullable String replyTo,
      @JsonProperty("repost_of") @Nullable String repostOf,
      List<String> mentions,
      List<String> hashtags,
      List<ShortLinkJson> links) {}

  /**
   * The fragments that only an edit changes. {@code json} is an object without its closing brace,
   * and {@code data} is the {@code "data"} field with a leading comma.
   */
  @SuppressWarnings("ArrayRecordComponent") // Instances are never compared.
  private record RenderedBody(String id, @Nullable String title, byte[] json, byte[] data) {}

  private final RenderedBody renderedBody;
  private final RenderedPostState renderedState;
  private final byte[] viewerJson;
  private final NestedPosts nested;

  private RenderedPost(
      RenderedBody renderedBody,
      RenderedPostState renderedState,
      byte[] viewerJson,
      NestedPosts nested) {
    this.renderedBody = renderedBody;
    this.renderedState = renderedState;
    this.viewerJson = viewerJson;
    this.nested = nested;
  }

  static RenderedPost of(String id, PostBody body, RenderedPostState renderedState) {
    PostFields fields = body.fields();
    PostState state = renderedState.state();
    String title = fields.getText(Field.TITLE);
    byte[] postJson =
        Json.write(
            new PostJson(
                id,
                Objects.requireNonNull(state.user()),
                Instant.ofEpochMilli(state.timeMillis()).toString(),
                title,
                fields.getText(Field.CONTENT),
                fields.getText(Field.FORMAT),
                fields.getText(Field.LINK),
                state.getFirstGroup(),
                state.groups(),
                state.relations().replyTo(),
                state.relations().repostOf(),
                body.listMentions().merge(),
                body.listHashtags().merge(),
                body.listUrls().merge().stream()
                    .map(
                        url ->
                            new ShortLinkJson(
                                url, LinkQuery.buildShortPath(LinkSchema.computeCode(url))))
                    .toList()));
    byte[] data = Objects.requireNonNullElse(fields.getJson(Field.DATA), JSON_NULL);
    byte[] dataField =
        ByteBuffer.allocate(DATA_PREFIX.length + data.length).put(DATA_PREFIX).put(data).array();
    return new RenderedPost(
        new RenderedBody(id, title, stripClosingBrace(postJson), dataField),
        renderedState,
        EMPTY,
        NestedPosts.NONE);
  }

  private static byte[] stripClosingBrace(byte[] object) {
    return Arrays.copyOf(object, object.length - 1);
  }

  RenderedPost withState(RenderedPostState newState) {
    return new RenderedPost(renderedBody, newState, viewerJson, nested);
  }

  /**
   * Returns a copy with the {@code "viewer"} field.
   *
   * @param vote the viewer's vote; null if the post's voters have been purged
   */
  RenderedPost withViewer(@Nullable Long vote, boolean liked) {
    String field = ",\"viewer\":{\"vote\":" + vote + ",\"liked\":" + liked + "}";
    return new RenderedPost(renderedBody, renderedState, field.getBytes(UTF_8), nested);
  }

  /**
   * Returns a copy in which each post, nested ones included, has the {@code "viewer"} field of its
   * entry in {@code viewedById}.
   */
  RenderedPost withViewerFrom(Map<String, RenderedPost> viewedById) {
    return new RenderedPost(
        renderedBody,
        renderedState,
        Objects.requireNonNull(viewedById.get(getId())).viewerJson,
        nested.mapPosts(post -> post.withViewerFrom(viewedById)));
  }

  /**
   * Returns a copy of this repost with the {@code "original"} field, which is null for a missing or
   * hidden post.
   */
  RenderedPost withOriginal(@Nullable RenderedPost original) {
    return new RenderedPost(
        renderedBody, renderedState, viewerJson, NestedPosts.ofOriginal(original));
  }

  /** Returns a copy of this reply with the {@code "children"} field. */
  public RenderedPost withChildren(RenderedPostList children) {
    return new RenderedPost(
        renderedBody, renderedState, viewerJson, NestedPosts.ofChildren(children));
  }

  /** Adds this post, and all posts that are nested in it, to {@code posts}. */
  void collectPosts(List<RenderedPost> posts) {
    posts.add(this);
    nested.listPosts().forEach(post -> post.collectPosts(posts));
  }

  @Nullable RenderedPost getOriginal() {
    return nested.original();
  }

  public String getId() {
    return renderedBody.id();
  }

  public @Nullable String getTitle() {
    return renderedBody.title();
  }

  public PostState getState() {
    return renderedState.state();
  }

  public long getScore() {
    return renderedState.score();
  }

  RenderedPostState getRenderedState() {
    return renderedState;
  }

  public byte[] toJson() {
    return toJson(true);
  }

  public byte[] toJson(boolean includeData) {
    ByteBuffer out = ByteBuffer.allocate(getJsonSize(includeData));
    writeJson(out, includeData);
    return out.array();
  }

  public int getJsonSize(boolean includeData) {
    int data = includeData ? renderedBody.data().length : 0;
    return renderedBody.json().length
        + data
        + renderedState.json().length
        + viewerJson.length
        + nested.getJsonSize(includeData)
        + 1;
  }

  public void writeJson(ByteBuffer out, boolean includeData) {
    out.put(renderedBody.json()).put(includeData ? renderedBody.data() : EMPTY);
    out.put(renderedState.json()).put(viewerJson);
    nested.writeJson(out, includeData);
    out.put((byte) '}');
  }

  /** Returns the approximate heap size of this post, used as its cache weight. */
  int estimateHeapBytes() {
    String title = renderedBody.title();
    int stringBytes =
        2
            * (getId().length()
                + renderedState.stored().length
                + (title == null ? 0 : title.length()));
    return OVERHEAD_BYTES + getJsonSize(true) + stringBytes;
  }
}
