package dev.fanfare.client.users;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.Resource;
import dev.fanfare.client.paging.CountedPage;
import dev.fanfare.client.paging.ItemPage;
import dev.fanfare.client.paging.Pager;
import org.jspecify.annotations.Nullable;

/** Reads users. An unknown user has empty lists and counts of 0. */
public final class UserReads {
  private final HttpTransport transport;

  public UserReads(HttpTransport transport) {
    this.transport = transport;
  }

  /** Returns the counts of {@code user}. */
  public UserCounts getCounts(String user) {
    return transport.getValue(Resource.of("users", user), UserCounts.class);
  }

  /** Lists the users who follow {@code user}, newest first. */
  public Pager<UserWithTime, CountedPage<UserWithTime>> listFollowers(String user) {
    return new Pager<>(
        transport,
        Resource.of("users", user, "followers"),
        new TypeReference<CountedPage<UserWithTime>>() {});
  }

  /** Lists the users whom {@code user} follows, newest first. */
  public Pager<UserWithTime, CountedPage<UserWithTime>> listFollowing(String user) {
    return new Pager<>(
        transport,
        Resource.of("users", user, "following"),
        new TypeReference<CountedPage<UserWithTime>>() {});
  }

  /** Lists the users whom {@code user} blocks, newest first. */
  public Pager<UserWithTime, CountedPage<UserWithTime>> listBlocks(String user) {
    return new Pager<>(
        transport,
        Resource.of("users", user, "blocks"),
        new TypeReference<CountedPage<UserWithTime>>() {});
  }

  /** Lists the users whom {@code user} mutes, newest first. */
  public Pager<UserWithTime, CountedPage<UserWithTime>> listMutes(String user) {
    return new Pager<>(
        transport,
        Resource.of("users", user, "mutes"),
        new TypeReference<CountedPage<UserWithTime>>() {});
  }

  /** Returns whether {@code user} and {@code other} follow each other. */
  public FollowStatus getFollowStatus(String user, String other) {
    return transport.getValue(Resource.of("users", user, "following", other), FollowStatus.class);
  }

  /** Lists the users whom both {@code user} and {@code other} follow, by name. */
  public Pager<ListedUser, ItemPage<ListedUser>> listCommon(String user, String other) {
    return new Pager<>(
        transport,
        Resource.of("users", user, "common", other),
        new TypeReference<ItemPage<ListedUser>>() {});
  }

  /** Lists the users whom {@code user} follows and who follow {@code other}, by name. */
  public Pager<ListedUser, ItemPage<ListedUser>> listVia(String user, String other) {
    return new Pager<>(
        transport,
        Resource.of("users", user, "via", other),
        new TypeReference<ItemPage<ListedUser>>() {});
  }

  /** Lists the users whom the followees of {@code user} follow, highest {@code mutual} first. */
  public Pager<SuggestedUser, ItemPage<SuggestedUser>> listSuggestions(String user) {
    return listSuggestions(user, null);
  }

  /** Lists only the suggestions whom {@code via} follows, unless it is null. */
  public Pager<SuggestedUser, ItemPage<SuggestedUser>> listSuggestions(
      String user, @Nullable String via) {
    return new Pager<>(
        transport,
        Resource.of("users", user, "suggestions").withParameter("via", via),
        new TypeReference<ItemPage<SuggestedUser>>() {});
  }

  /** Lists the current votes of {@code user}, newest first. */
  public Pager<UserVote, ItemPage<UserVote>> listVotes(String user) {
    return new Pager<>(
        transport, Resource.of("users", user, "votes"), new TypeReference<ItemPage<UserVote>>() {});
  }

  /** Lists the current likes of {@code user}, newest first. */
  public Pager<UserLike, ItemPage<UserLike>> listLikes(String user) {
    return new Pager<>(
        transport, Resource.of("users", user, "likes"), new TypeReference<ItemPage<UserLike>>() {});
  }

  /** Lists the newest 1,000 notifications of {@code user}. */
  public Pager<NotificationView, NotificationViewPage> listNotifications(String user) {
    return new Pager<>(
        transport,
        Resource.of("users", user, "notifications"),
        new TypeReference<NotificationViewPage>() {});
  }
}
