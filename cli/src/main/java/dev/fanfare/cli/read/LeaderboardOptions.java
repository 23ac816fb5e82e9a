package dev.fanfare.cli.read;

import dev.fanfare.events.Refusal;
import dev.fanfare.events.Score;
import dev.fanfare.features.leaderboards.LeaderboardId;
import dev.fanfare.features.leaderboards.LeaderboardQuery;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.store.read.PageRequest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options with which {@code fanfare top} shows a leaderboard. Each of them selects that mode.
 */
final class LeaderboardOptions {
  @Option(
      names = "--leaderboard",
      description = "NAME is a leaderboard. --keep and --followed-by imply this.")
  private boolean isLeaderboard;

  @Option(
      names = "--keep",
      paramLabel = "KEEP",
      description = "For a leaderboard: max, min, latest or sum. Default: max.")
  private Score.@Nullable Keep keep;

  @Option(
      names = "--followed-by",
      paramLabel = "USER",
      description = "For a leaderboard: rank only this user and those whom they follow.")
  private @Nullable String followedBy;

  boolean isSelected() {
    return isLeaderboard || keep != null || followedBy != null;
  }

  LeaderboardId toLeaderboardId(String name) {
    return new LeaderboardId(name, Objects.requireNonNullElse(keep, Score.Keep.MAX));
  }

  /** Fetches a page of the leaderboard {@code id}, centered on {@code around} unless it is null. */
  List<LeaderboardQuery.LeaderboardEntry> fetchEntries(
      LeaderboardId id, @Nullable String around, PageRequest pageRequest, QueryExecutor executor) {
    return executor
        .execute(queries -> queries.leaderboards().listEntries(id, around, followedBy, pageRequest))
        .join()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "--around is %s, who is not ranked on leaderboard %s with --keep %s"
                        .formatted(
                            Refusal.quote(String.valueOf(around)),
                            Refusal.quote(id.name()),
                            id.keep())))
        .items();
  }
}
