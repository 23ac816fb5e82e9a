package dev.fanfare.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fanfare.cli.terminal.TablePrinter;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Json;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.boards.BoardQuery;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.features.leaderboards.LeaderboardId;
import dev.fanfare.features.leaderboards.LeaderboardQuery;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.query.http.PageParameters;
import dev.fanfare.query.routes.BoardJson;
import dev.fanfare.store.read.PageRequest;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Prints the results of {@code fanfare top}, as a table or as JSON. */
record TopPrinter(QueryExecutor executor, PrintWriter out, boolean asJson) {
  private static final int MAX_SUGGESTIONS = 5;

  void printPosts(List<RenderedPost> posts) {
    if (asJson) {
      String items =
          posts.stream().map(post -> new String(post.toJson(), UTF_8)).collect(joining(","));
      printLine("{\"items\":[" + items + "]}");
      return;
    }

    TablePrinter table =
        new TablePrinter("RANK", "SCORE", "VOTES", "LIKES", "POST", "USER", "TITLE");
    int rank = 0;
    for (RenderedPost post : posts) {
      PostState state = post.getState();
      table.addRow(
          ++rank,
          post.getScore(),
          state.votes(),
          state.likes(),
          post.getId(),
          state.user(),
          post.getTitle());
    }
    table.print(out);
  }

  void printBoard(String name, BoardQuery.BoardPage top) {
    BoardQuery.CoveredRange covered = top.covered();
    BucketUnit unit = covered.range().unit();
    if (asJson) {
      printJson(top.page().items(), BoardJson.describeRange(covered));
      return;
    }

    String range =
        formatRange(
            unit.formatIndex(covered.range().getFirstIndex()),
            unit.formatIndex(covered.range().lastIndex()));
    printLine(name + ", " + range + ", " + covered.zone());
    if (top.page().items().isEmpty()) {
      printLine("No counts." + describeAvailableBoards(name));
    } else {
      TablePrinter table = new TablePrinter("RANK", "COUNT", "TOPIC");
      top.page().items().forEach(item -> table.addRow(item.rank(), item.count(), item.topic()));
      table.print(out);
    }

    if (!covered.expired().isEmpty()) {
      out.printf(
          "Omitted because they expired (%s): %s%n",
          unit == BucketUnit.DAY ? "--board-days" : "72 hours after their end",
          covered.expired().stream().map(unit::formatIndex).toList());
    }
  }

  void printLeaderboard(LeaderboardId id, List<LeaderboardQuery.LeaderboardEntry> entries) {
    if (asJson) {
      printJson(entries, Map.of());
      return;
    }

    printLine(id.name() + ", keep " + id.keep());
    if (entries.isEmpty()) {
      printLine("No scores." + describeAvailableLeaderboards(id.name()));
      return;
    }

    TablePrinter table = new TablePrinter("RANK", "VALUE", "USER");
    entries.forEach(entry -> table.addRow(entry.rank(), entry.value(), entry.user()));
    table.print(out);
  }

  /**
   * Lists boards and their date ranges, as a hint for a user who replayed an old log or misspelled
   * a board name.
   */
  String describeAvailableBoards(String name) {
    PageRequest firstPage = PageRequest.ofFirstPage(PageParameters.MAX_LIMIT);

    return formatSuggestions(
        executor.execute(queries -> queries.boards().listBoards(firstPage, true)).join().items(),
        board -> board.board().equals(name),
        board ->
            " %s has %s."
                .formatted(
                    Refusal.quote(board.board()),
                    formatRange(board.first().toString(), board.last().toString())));
  }

  private String describeAvailableLeaderboards(String name) {
    PageRequest firstPage = PageRequest.ofFirstPage(PageParameters.MAX_LIMIT);

    return formatSuggestions(
        executor
            .execute(queries -> queries.leaderboards().listLeaderboards(firstPage))
            .join()
            .items(),
        summary -> summary.leaderboard().equals(name),
        summary ->
            " %s exists with --keep %s."
                .formatted(Refusal.quote(summary.leaderboard()), summary.keep()));
  }

  /** Formats the first few {@code candidates} that match, or of all if none matches. */
  private static <T> String formatSuggestions(
      List<T> candidates, Predicate<T> matcher, Function<T, String> formatter) {
    List<T> matches = candidates.stream().filter(matcher).toList();

    return (matches.isEmpty() ? candidates : matches)
        .stream().limit(MAX_SUGGESTIONS).map(formatter).collect(joining());
  }

  /**
   * Prints the API's envelope of a list without {@code next}, since the command takes no cursor.
   */
  private void printJson(List<?> items, Map<String, ?> extraFields) {
    Map<String, Object> envelope = new LinkedHashMap<>();
    envelope.put("items", items);
    envelope.putAll(extraFields);
    printLine(new String(Json.write(envelope), UTF_8));
  }

  private void printLine(String text) {
    out.println(TerminalEscaper.escape(text));
  }

  private static String formatRange(String first, String last) {
    return first.equals(last) ? last : first + " to " + last;
  }
}
