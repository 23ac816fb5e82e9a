package dev.fanfare.integration;

import static dev.fanfare.client.boards.BoardPeriod.TODAY;
import static dev.fanfare.events.Score.Keep.MIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.client.FanfareClient;
import dev.fanfare.client.boards.BoardInfo;
import dev.fanfare.client.boards.BoardPeriod;
import dev.fanfare.client.boards.BoardReads;
import dev.fanfare.client.boards.BoardTotals;
import dev.fanfare.client.boards.PeriodPage;
import dev.fanfare.client.boards.SeriesPoint;
import dev.fanfare.client.boards.TopicCount;
import dev.fanfare.client.carts.CartInfo;
import dev.fanfare.client.carts.CartView;
import dev.fanfare.client.errors.ErrorCode;
import dev.fanfare.client.errors.ErrorResponseException;
import dev.fanfare.client.leaderboards.LeaderboardInfo;
import dev.fanfare.client.leaderboards.LeaderboardReads;
import dev.fanfare.client.leaderboards.LeaderboardScope;
import dev.fanfare.client.leaderboards.RankedUser;
import dev.fanfare.client.lotteries.DrawInfo;
import dev.fanfare.client.lotteries.DrawPage;
import dev.fanfare.client.lotteries.DrawWinner;
import dev.fanfare.client.lotteries.LotteryReads;
import dev.fanfare.client.posts.PostFilter;
import dev.fanfare.client.posts.PostOrder;
import dev.fanfare.client.posts.PostReads;
import dev.fanfare.client.posts.PostView;
import dev.fanfare.client.posts.ReplyOrder;
import dev.fanfare.client.receipts.Receipt;
import dev.fanfare.client.status.ServerStatus;
import dev.fanfare.client.users.FollowStatus;
import dev.fanfare.client.users.ListedUser;
import dev.fanfare.client.users.NotificationViewPage;
import dev.fanfare.client.users.SuggestedUser;
import dev.fanfare.client.users.UserLike;
import dev.fanfare.client.users.UserReads;
import dev.fanfare.client.users.UserVote;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.Click;
import dev.fanfare.events.Code;
import dev.fanfare.events.Count;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.events.Post;
import dev.fanfare.events.Score;
import dev.fanfare.events.TextFormat;
import dev.fanfare.events.Vote;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends and reads through the Java client. Each test uses its own names. */
class FanfareClientTest {
  @AutoClose private static final Pipeline PIPELINE = Pipeline.start();
  private static final FanfareClient CLIENT = FanfareClient.create(PIPELINE.getClient().url());

  private final Instant eventTime = Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.MILLIS);
  private final PostReads posts = CLIENT.posts();
  private final UserReads users = CLIENT.users();

  @ParameterizedTest
  @ValueSource(
      strings = {"a/b", ".", "..", "../x", "a b+c", "100%2F", "?x=1&y#z;", "熊猫🐼", " ", "a\\b*~"})
  void anyNameWorksInPathsAndQueries(String name) {
    CLIENT.sendAndWait(
        new Post(name, name).withGroup(name), new Like(name, name), new Click(name, name, 2));
    assertThat(posts.withViewer(name).findById(name).orElseThrow())
        .extracting(PostView::id, post -> post.viewer().liked())
        .containsExactly(name, true);
    assertThat(posts.listRanked(PostOrder.NEW, PostFilter.NONE.withGroup(name)).stream())
        .map(PostView::id)
        .containsExactly(name);
    assertThat(posts.isLikedBy(name, name)).isTrue();
    assertThat(CLIENT.boards().getTopic(name, BoardPeriod.ofDays(2), name).count()).isEqualTo(2);
  }

  @Test
  void receiptListsRejectionsEvenIfNothingIsAccepted() {
    assertThat(CLIENT.sendAndWait(new Post("first", "unique")))
        .isEqualTo(new Receipt(1, List.of(), List.of("unique"), List.of()));
    assertThat(CLIENT.sendAndWait(new Post("second", "unique")).rejected())
        .map(Receipt.RejectedEvent::code)
        .containsExactly(Code.POST_EXISTS);
    Receipt receipt = CLIENT.send(new Count("future").at(eventTime.plus(Duration.ofDays(1))));
    assertThat(receipt.accepted()).isZero();
    assertThat(receipt.rejected())
        .map(Receipt.RejectedEvent::code)
        .containsExactly(Code.TIME_IN_FUTURE);
    assertThat(CLIENT.sendAndWait(List.of()).accepted()).isZero();
  }

  @Test
  void missingEntityIsEmptyAndInvalidParameterThrows() {
    assertThat(posts.findById("missing")).isEmpty();
    assertThat(posts.findLink("missing")).isEmpty();
    assertThat(CLIENT.lotteries().findLottery("missing")).isEmpty();
    assertThat(CLIENT.leaderboards().findUser("missing", MIN, "missing")).isEmpty();
    assertThatThrownBy(() -> posts.listRanked(PostOrder.TOP).withPageSize(0).fetchPage())
        .isInstanceOfSatisfying(
            ErrorResponseException.class,
            error -> {
              assertThat(error.getCode()).isEqualTo(ErrorCode.INVALID_PARAMETER);
              assertThat(error.getDetail()).contains("limit");
              assertThat(error.isRetriable()).isFalse();
            });
  }

  @Test
  void readsThreadsFiltersAndNotifications() {
    ObjectNode data =
        JsonNodeFactory.instance
            .objectNode()
            .put("price", new BigDecimal("0.10000000000000000010"));
    CLIENT.sendAndWait(
        new Post("ana", "root")
            .withContent("#java https://example.com/a")
            .withFormat(TextFormat.MARKDOWN)
            .withData(data)
            .at(eventTime));
    CLIENT.sendAndWait(
        new Post("bo", "r1").withReplyTo("root"),
        new Post("cy", "r2").withReplyTo("r1"),
        new Post("di", "share").withRepostOf("root"),
        new Vote("bo", "root"),
        new Like("bo", "root"));
    PostFilter filter = PostFilter.NONE.withTag("java").withSince(eventTime);
    PostView root =
        posts
            .listRanked(PostOrder.TOP, filter.withUntil(eventTime.plusMillis(1)))
            .fetchPage()
            .items()
            .get(0);
    assertThat(root)
        .extracting(PostView::time, PostView::format, PostView::votes, PostView::viewer)
        .containsExactly(eventTime, TextFormat.MARKDOWN, 2L, null);
    assertThat(root.data()).hasToString(data.toString());
    assertThat(posts.findLink(root.links().get(0).getCode())).contains(root.links().get(0));
    assertThat(posts.findById("share").orElseThrow())
        .extracting(PostView::original, PostView::data)
        .containsExactly(root, null);
    assertThat(
            posts.listReplies("root", ReplyOrder.BEST, 2).stream()
                .flatMap(reply -> reply.children().items().stream()))
        .map(PostView::id)
        .containsExactly("r2");
    assertThat(users.listVotes("bo").stream())
        .extracting(UserVote::post, UserVote::value)
        .containsExactly(tuple("root", 1));
    assertThat(users.listLikes("bo").stream()).map(UserLike::post).containsExactly("root");
    NotificationViewPage notifications = users.listNotifications("ana").fetchPage();
    assertThat(notifications.unread()).isEqualTo(3);
    assertThat(notifications.items())
        .map(item -> item.type().name())
        .containsExactlyInAnyOrder("LIKE", "REPLY", "REPOST");
  }

  @Test
  void lookupSplitsManyOrLongIdsAcrossRequests() {
    List<String> ids =
        IntStream.range(0, 250).mapToObj(i -> (i < 150 ? "id" : "帖".repeat(160)) + i).toList();
    CLIENT.sendAndWait(ids.stream().map(id -> new Post("bulk", id).event()).toList());
    assertThat(
            posts.findByIds(Stream.of(ids, List.of("missing"), ids).flatMap(List::stream).toList()))
        .map(PostView::id)
        .isEqualTo(ids);
    assertThat(posts.findByIds(List.of())).isEmpty();
    assertThat(posts.listByAuthor("bulk").withPageSize(100).stream())
        .map(PostView::id)
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void readsBoardsByDayAndHour() {
    CLIENT.sendAndWait(
        IntStream.rangeClosed(1, 9)
            .mapToObj(i -> new Click("t" + i, "drinks", 10 - i).withUser("u" + i % 2).at(eventTime))
            .toList());
    BoardReads boards = CLIENT.boards();
    var day = TODAY.withLastDay(LocalDate.ofInstant(eventTime, ZoneOffset.UTC));
    var hours = BoardPeriod.ofHours(2).withLastHour(eventTime);
    assertThat(boards.listTopicsAround("drinks", hours, "t5").withPageSize(3).stream())
        .map(TopicCount::rank)
        .containsExactly(4L, 5L, 6L, 7L, 8L, 9L);
    assertThat(boards.listTopics("drinks", day).withPageSize(8).fetchPage(2))
        .extracting(PeriodPage::items, PeriodPage::date)
        .containsExactly(List.of(new TopicCount(9, "t9", 1)), day.lastDay());
    assertThat(boards.getSummary("drinks", day))
        .extracting(BoardTotals::count, BoardTotals::users)
        .containsExactly(45L, 2L);
    assertThat(boards.listSeries("drinks", hours, "t1").withPageSize(1).stream())
        .map(SeriesPoint::count)
        .containsExactly(0L, 9L);
    assertThat(boards.listBoards().stream())
        .contains(new BoardInfo("drinks", day.lastDay(), day.lastDay()));
  }

  @Test
  void readsLeaderboardsAndRelations() {
    CLIENT.sendAndWait(
        IntStream.rangeClosed(1, 9)
            .mapToObj(i -> new Score("golf", "g" + i, i, MIN).event())
            .toList());
    CLIENT.sendAndWait(new Follow("g7", "g2"), new Follow("g2", "g3"));
    LeaderboardReads leaderboards = CLIENT.leaderboards();
    assertThat(leaderboards.listLeaderboards().stream())
        .containsExactly(new LeaderboardInfo("golf", MIN, 9));
    assertThat(
            leaderboards
                .listUsers("golf", MIN, LeaderboardScope.ALL.withAround("g6"))
                .withPageSize(3)
                .stream())
        .map(RankedUser::rank)
        .containsExactly(5L, 6L, 7L, 8L, 9L);
    assertThat(
            leaderboards
                .listUsers("golf", MIN, LeaderboardScope.ALL.withFollowedBy("g7"))
                .withPageSize(1)
                .stream())
        .containsExactly(new RankedUser(1, "g2", 2), new RankedUser(2, "g7", 7));
    assertThat(users.getFollowStatus("g2", "g7")).isEqualTo(new FollowStatus(false, true));
    assertThat(users.listFollowers("g2").fetchPage().total()).isEqualTo(1);
    assertThat(users.listSuggestions("g7").stream()).containsExactly(new SuggestedUser("g3", 1));
    assertThat(users.listVia("g7", "g3").stream()).containsExactly(new ListedUser("g2"));
  }

  @Test
  void readsCartsLotteriesAndStatus() {
    CLIENT.send(
        new CartAdd("shopper", "tent", 2).at(eventTime),
        new LotteryEnter("raffle", "lucky").event(),
        new LotteryDraw("raffle", 1, "seed", false).withId("d1"));
    CLIENT.sync();
    assertThat(CLIENT.carts().getCart("shopper"))
        .isEqualTo(new CartView(List.of(new CartView.CartItem("tent", 2)), 1, 2, eventTime));
    assertThat(CLIENT.carts().listCarts(eventTime.plusMillis(1)).stream())
        .containsExactly(new CartInfo("shopper", eventTime, 1, 2));
    LotteryReads lotteries = CLIENT.lotteries();
    assertThat(lotteries.hasEntered("raffle", "lucky")).isTrue();
    assertThat(lotteries.listDraws("raffle").fetchPage())
        .isEqualTo(new DrawPage(List.of(new DrawInfo("d1", "seed", 1, 1)), null, 1, 1));
    assertThat(lotteries.listWinners("raffle", "d1").stream())
        .containsExactly(new DrawWinner(1, "lucky"));
    ServerStatus status = CLIENT.getStatus();
    assertThat(status.shards()).hasSize(Integer.parseInt(status.settings().get("shards")));
    assertThat(status.totals().applied()).isGreaterThanOrEqualTo(3);
  }
}
