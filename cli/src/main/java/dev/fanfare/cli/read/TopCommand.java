package dev.fanfare.cli.read;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.options.TimeOptionParser;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.boards.BoardQuery;
import dev.fanfare.features.boards.BucketRange;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.features.leaderboards.LeaderboardId;
import dev.fanfare.features.posts.PostSortOrder;
import dev.fanfare.features.posts.RankingFilter;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.query.http.PageParameters;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.read.PageRequest;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fanfare top}. */
@Command(
    name = "top",
    description = "Show the top posts, topics of a board, or users of a leaderboard.",
    footer = {
      "  fanfare top posts --sort new --group guides",
      "  fanfare top posts --sort top --tag java --since 2024-05-01 --until 2024-05-08",
      "  fanfare top topics --date 2019-10-22 --days 3",
      "  fanfare top topics --hours 6",
      "  fanfare top summit-race --keep min --around ana",
      "  fanfare top hashtags --limit 100 --json"
    })
public final class TopCommand implements Runnable {

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "posts|NAME",
      description =
          "NAME is a board or a leaderboard. With --date, --days, --hour or --hours, `posts` is the board of that name.")
  private String name = "";

  @Option(
      names = "--sort",
      paramLabel = "ORDER",
      description = "For posts: score, new, top (by votes) or likes. Default: score.")
  private @Nullable PostSortOrder sort;

  @Option(names = "--group", paramLabel = "GROUP", description = "For posts: only this group's.")
  private @Nullable String group;

  @Option(
      names = "--tag",
      paramLabel = "HASHTAG",
      description = "For posts: only those with this hashtag, given without its #.")
  private @Nullable String tag;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "For posts: only those at or after this time.")
  private @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "For posts: only those before this time.")
  private @Nullable String until;

  @Option(
      names = "--date",
      paramLabel = "YYYY-MM-DD",
      description = "For a board: the last day. Default: today.")
  private @Nullable String date;

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "For a board: how many days to sum, up to 30. Default: 1.")
  private @Nullable Integer days;

  @Option(
      names = "--hour",
      paramLabel = "TIME",
      description = "For a board: any time in the last UTC hour to sum. Default: now.")
  private @Nullable String hour;

  @Option(
      names = "--hours",
      paramLabel = "N",
      description = "For a board: how many hours to sum, up to 48, instead of days.")
  private @Nullable Integer hours;

  @Option(
      names = "--around",
      paramLabel = "TOPIC|USER",
      description = "For a board or a leaderboard: center the rows on this topic or user.")
  private @Nullable String around;

  @Option(names = "--limit", paramLabel = "N", description = "Rows, up to 1000. Default: 25.")
  private int limit = PageParameters.DEFAULT_LIMIT;

  @Option(names = "--json", description = "Print the items in the API's JSON format.")
  private boolean json;

  @Mixin private LeaderboardOptions leaderboardOptions;

  @Mixin private ServerOptions serverOptions;

  @Override
  public void run() {
    if (leaderboardOptions.isSelected()
        && Stream.of(sort, group, tag, since, until, date, days, hour, hours)
            .anyMatch(Objects::nonNull)) {
      throw new IllegalArgumentException(
          "--leaderboard, --keep and --followed-by cannot be combined with an option for posts or for a board");
    }
    boolean byHour = hour != null || hours != null;
    if (byHour && (date != null || days != null)) {
      throw new IllegalArgumentException(
          "--hour and --hours cannot be combined with --date or --days");
    }
    boolean posts = name.equals("posts") && date == null && days == null && !byHour;
    if (!posts && Stream.of(sort, group, tag, since, until).anyMatch(Objects::nonNull)) {
      throw new IllegalArgumentException(
          "--sort, --group, --tag, --since and --until are for posts, and --date, --days, --hour and --hours are for a board");
    }
    if (posts && around != null && !leaderboardOptions.isSelected()) {
      throw new IllegalArgumentException("--around is for a board or a leaderboard, not for posts");
    }
    PageRequest pageRequest =
        PageRequest.ofFirstPage(requireInRange("--limit", limit, PageParameters.MAX_LIMIT));
    BucketUnit unit = byHour ? BucketUnit.HOUR : BucketUnit.DAY;
    int bucketCount =
        requireInRange(
            "--" + unit.getCountLabel(),
            Objects.requireNonNullElse(byHour ? hours : days, 1),
            unit.getMaxBucketCount());
    // Validates the form before connecting. The zone is known only afterwards.
    parseLastIndex(ZoneOffset.UTC);
    PrintWriter out = spec.commandLine().getOut();
    try (Redis redis = serverOptions.connectRedis();
        NamespaceStore store = new NamespaceStore(redis, serverOptions.getNamespace())) {
      QueryExecutor executor = new QueryExecutor(store);
      TopPrinter printer = new TopPrinter(executor, out, json);
      if (leaderboardOptions.isSelected()) {
        LeaderboardId id = leaderboardOptions.toLeaderboardId(name);
        printer.printLeaderboard(
            id, leaderboardOptions.fetchEntries(id, around, pageRequest, executor));
      } else if (posts) {
        PostSortOrder order = Objects.requireNonNullElse(sort, PostSortOrder.SCORE);
        printer.printPosts(
            executor
                .execute(
                    q ->
                        q.posts()
                            .listRanked(
                                order,
                                createFilter(q.reader().getSettings().getZone()),
                                pageRequest))
                .join()
                .items());
      } else {
        printer.printBoard(name, fetchBoardPage(unit, bucketCount, pageRequest, executor, printer));
      }
    }
  }

  private BoardQuery.BoardPage fetchBoardPage(
      BucketUnit unit,
      int bucketCount,
      PageRequest pageRequest,
      QueryExecutor executor,
      TopPrinter printer) {
    return executor
        .execute(
            queries -> {
              BoardQuery boards = queries.boards();
              BucketRange range =
                  boards.resolveRange(
                      unit, parseLastIndex(queries.reader().getSettings().getZone()), bucketCount);
              return around == null
                  ? boards.fetchTopPage(name, range, pageRequest).thenApply(Optional::of)
                  : boards.fetchPageAround(
                      name, range, BoardQuery.normalizeTopic(name, around), pageRequest.limit());
            })
        .join()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "--around is %s, which has no count on board %s in these %s.%s"
                        .formatted(
                            Refusal.quote(String.valueOf(around)),
                            Refusal.quote(name),
                            unit.getCountLabel(),
                            printer.describeAvailableBoards(name))));
  }

  private RankingFilter createFilter(ZoneId zone) {
    return new RankingFilter(
        group,
        tag,
        TimeOptionParser.parseTime("--since", since, zone),
        TimeOptionParser.parseTime("--until", until, zone));
  }

  /** Returns the index of --date or --hour, or null if both are absent. */
  private @Nullable Long parseLastIndex(ZoneId zone) {
    if (hour == null) {
      return date == null ? null : (Long) TimeOptionParser.parseDate("--date", date).toEpochDay();
    }
    return BucketUnit.toEpochHour(
        Objects.requireNonNull(TimeOptionParser.parseTime("--hour", hour, zone)).toEpochMilli());
  }

  private static int requireInRange(String flag, int value, int max) {
    if (value < 1 || value > max) {
      throw new IllegalArgumentException(flag + " must be from 1 to " + max + ", not " + value);
    }
    return value;
  }
}
