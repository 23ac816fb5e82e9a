package dev.fanfare.client.lotteries;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.Resource;
import dev.fanfare.client.paging.CountedPage;
import dev.fanfare.client.paging.Pager;
import dev.fanfare.client.users.ListedUser;
import java.util.Optional;

/** Reads lotteries. */
public final class LotteryReads {
  private final HttpTransport transport;

  public LotteryReads(HttpTransport transport) {
    this.transport = transport;
  }

  /**
   * Returns {@code lottery} with all its draws and winners, or empty if it does not exist. Page
   * through {@link #listDraws} if it is large.
   */
  public Optional<LotteryView> findLottery(String lottery) {
    return transport.findValue(Resource.of("lotteries", lottery), LotteryView.class);
  }

  /** Lists the draws of {@code lottery}, newest first. */
  public Pager<DrawInfo, DrawPage> listDraws(String lottery) {
    return new Pager<>(
        transport, Resource.of("lotteries", lottery, "draws"), new TypeReference<DrawPage>() {});
  }

  /** Lists the winners of {@code draw}, by rank. */
  public Pager<DrawWinner, CountedPage<DrawWinner>> listWinners(String lottery, String draw) {
    return new Pager<>(
        transport,
        Resource.of("lotteries", lottery, "draws", draw, "winners"),
        new TypeReference<CountedPage<DrawWinner>>() {});
  }

  /** Lists the entrants of {@code lottery}, by name. */
  public Pager<ListedUser, CountedPage<ListedUser>> listEntrants(String lottery) {
    return new Pager<>(
        transport,
        Resource.of("lotteries", lottery, "entrants"),
        new TypeReference<CountedPage<ListedUser>>() {});
  }

  public boolean hasEntered(String lottery, String user) {
    return transport.getBoolean(Resource.of("lotteries", lottery, "entrants", user), "entered");
  }
}
