package dev.fanfare.client.posts;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.Resource;
import dev.fanfare.client.paging.CountedPage;
import dev.fanfare.client.paging.ItemPage;
import dev.fanfare.client.paging.Pager;
import dev.fanfare.client.users.UserWithTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads posts, feeds, likes and links. */
public final class PostReads {
  private static final int MAX_IDS_PER_REQUEST = 100;

  /** Leaves capacity for one more id and a viewer within the 8 KB limit of common proxies. */
  private static final int MAX_LOOKUP_URL_CHARS = 4096;

  private final HttpTransport transport;
  private final @Nullable String viewer;

  public PostReads(HttpTransport transport) {
    this(transport, null);
  }

  private PostReads(HttpTransport transport, @Nullable String viewer) {
    this.transport = transport;
    this.viewer = viewer;
  }

  /**
   * Returns reads that add the vote and like of {@code user} to each post, and apply their blocks
   * and mutes. Null means no viewer.
   */
  public PostReads withViewer(@Nullable String user) {
    return new PostReads(transport, user);
  }

  /** Returns the post {@code id}, or empty if it is missing, deleted or hidden. */
  public Optional<PostView> findById(String id) {
    return transport.findValue(
        Resource.of("posts", id).withParameter("viewer", viewer), PostView.class);
  }

  /**
   * Returns each visible post among {@code ids} once, in that order. One request fetches up to 100.
   */
  public List<PostView> findByIds(Collection<String> ids) {
    List<PostView> posts = new ArrayList<>();
    Iterator<String> remainingIds = new LinkedHashSet<>(ids).iterator();
    while (remainingIds.hasNext()) {
      Resource lookup = Resource.of("posts");
      while (remainingIds.hasNext()
          && lookup.parameters().size() < MAX_IDS_PER_REQUEST
          && lookup.toString().length() < MAX_LOOKUP_URL_CHARS) {
        lookup =
            lookup.withParameter(
                "id", Objects.requireNonNull(remainingIds.next(), "ids contains null"));
      }
      listPosts(lookup).stream().forEach(posts::add);
    }
    return posts;
  }

  /** Lists all ranked posts in {@code order}. */
  public Pager<PostView, ItemPage<PostView>> listRanked(PostOrder order) {
    return listRanked(order, PostFilter.NONE);
  }

  /** Lists the ranked posts that match {@code filter}, in {@code order}. */
  public Pager<PostView, ItemPage<PostView>> listRanked(PostOrder order, PostFilter filter) {
    return listPosts(
        Resource.of("posts")
            .withParameter("sort", order)
            .withParameter("group", filter.group())
            .withParameter("tag", filter.tag())
            .withParameter("since", filter.since())
            .withParameter("until", filter.until()));
  }

  /** Lists the direct replies to {@code post}. */
  public Pager<PostView, ItemPage<PostView>> listReplies(String post, ReplyOrder order) {
    return listReplies(post, order, 1);
  }

  /**
   * Lists the replies to {@code post}, nested in {@link PostView#children} to {@code depth} levels,
   * from 1 to 10.
   */
  public Pager<PostView, ItemPage<PostView>> listReplies(String post, ReplyOrder order, int depth) {
    return listPosts(
        Resource.of("posts", post, "replies")
            .withParameter("sort", order)
            .withParameter("depth", depth));
  }

  /** Lists the posts by {@code user} and their followees, newest first. */
  public Pager<PostView, ItemPage<PostView>> listTimeline(String user) {
    return listPosts(Resource.of("users", user, "timeline"));
  }

  /** Lists the posts by the followees of {@code user}, newest first. */
  public Pager<PostView, ItemPage<PostView>> listInbox(String user) {
    return listPosts(Resource.of("users", user, "inbox"));
  }

  /** Lists the posts and reposts by {@code user}, newest first. */
  public Pager<PostView, ItemPage<PostView>> listByAuthor(String user) {
    return listPosts(Resource.of("users", user, "posts"));
  }

  /** Lists the replies by {@code user}, newest first. */
  public Pager<PostView, ItemPage<PostView>> listRepliesByAuthor(String user) {
    return listPosts(Resource.of("users", user, "replies"));
  }

  /** Lists the posts that mention {@code user}, newest first. */
  public Pager<PostView, ItemPage<PostView>> listMentions(String user) {
    return listPosts(Resource.of("users", user, "mentions"));
  }

  /** Lists the users who like {@code post}, newest first. */
  public Pager<UserWithTime, CountedPage<UserWithTime>> listLikers(String post) {
    return new Pager<>(
        transport,
        Resource.of("posts", post, "likes"),
        new TypeReference<CountedPage<UserWithTime>>() {});
  }

  public boolean isLikedBy(String post, String user) {
    return transport.getBoolean(Resource.of("posts", post, "likes", user), "liked");
  }

  /** Returns the short link {@code code}, without counting a click. */
  public Optional<LinkView> findLink(String code) {
    return transport.findValue(Resource.of("links", code), LinkView.class);
  }

  private Pager<PostView, ItemPage<PostView>> listPosts(Resource resource) {
    return new Pager<>(
        transport,
        resource.withParameter("viewer", viewer),
        new TypeReference<ItemPage<PostView>>() {});
  }
}
