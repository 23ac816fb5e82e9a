package dev.fanfare.client.leaderboards;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.Resource;
import dev.fanfare.client.paging.ItemPage;
import dev.fanfare.client.paging.Pager;
import dev.fanfare.events.Score;
import java.util.Optional;

/** Reads leaderboards. A name and a {@code keep} identify one. */
public final class LeaderboardReads {
  private final HttpTransport transport;

  public LeaderboardReads(HttpTransport transport) {
    this.transport = transport;
  }

  /** Lists the leaderboards by name. */
  public Pager<LeaderboardInfo, ItemPage<LeaderboardInfo>> listLeaderboards() {
    return new Pager<>(
        transport, Resource.of("leaderboards"), new TypeReference<ItemPage<LeaderboardInfo>>() {});
  }

  /** Lists the users of {@code leaderboard}, best first. */
  public Pager<RankedUser, ItemPage<RankedUser>> listUsers(String leaderboard, Score.Keep keep) {
    return listUsers(leaderboard, keep, LeaderboardScope.ALL);
  }

  /** Lists the users in {@code scope}, best first. */
  public Pager<RankedUser, ItemPage<RankedUser>> listUsers(
      String leaderboard, Score.Keep keep, LeaderboardScope scope) {
    return new Pager<>(
        transport,
        Resource.of("leaderboards", leaderboard)
            .withParameter("keep", keep)
            .withParameter("around", scope.around())
            .withParameter("followed_by", scope.followedBy()),
        new TypeReference<ItemPage<RankedUser>>() {});
  }

  /** Returns the rank and value of {@code user}, or empty if they are not ranked. */
  public Optional<RankedUser> findUser(String leaderboard, Score.Keep keep, String user) {
    return transport.findValue(
        Resource.of("leaderboards", leaderboard, "users", user).withParameter("keep", keep),
        RankedUser.class);
  }
}
