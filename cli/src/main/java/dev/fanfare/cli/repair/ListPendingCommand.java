package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.TablePrinter;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.EventJson;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.processor.PendingEventReader;
import dev.fanfare.processor.repair.NamespaceClients;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare pending list}. */
@Command(
    name = "list",
    description = "Show the events that wait for their post, the oldest first.",
    footer = {"  fanfare pending list", "  fanfare pending list --json | jq -r .post | sort -u"})
final class ListPendingCommand implements Callable<Integer> {
  private static final int DEFAULT_LIMIT = 50;
  private static final Comparator<PendingEventReader.BufferedEvent> OLDEST_FIRST =
      Comparator.comparing(
          PendingEventReader.BufferedEvent::origin,
          Comparator.comparingLong(RecordOrigin::arrivalMillis)
              .thenComparingLong(RecordOrigin::offset));

  @Spec private CommandSpec spec;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Only the oldest N. Default: 50, or all with --json.")
  private @Nullable Integer limit;

  @Option(
      names = "--json",
      description = "Print the events as JSON Lines, without truncating them.")
  private boolean json;

  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() {
    int maxCount = Objects.requireNonNullElse(limit, json ? Integer.MAX_VALUE : DEFAULT_LIMIT);
    if (maxCount < 1) {
      throw new IllegalArgumentException("--limit must be 1 or more, not " + maxCount);
    }
    PriorityQueue<PendingEventReader.BufferedEvent> oldest =
        new PriorityQueue<>(OLDEST_FIRST.reversed());
    AtomicLong totalCount = new AtomicLong();
    try (NamespaceClients clients = serverOptions.openClients()) {
      PendingEventReader.forEachEvent(
          clients.store(),
          pending -> {
            totalCount.incrementAndGet();
            oldest.add(pending);
            if (oldest.size() > maxCount) {
              oldest.remove();
            }
          });
    }
    printEvents(oldest.stream().sorted(OLDEST_FIRST).toList(), totalCount.get());
    return ExitCode.OK;
  }

  private void printEvents(List<PendingEventReader.BufferedEvent> events, long totalCount) {
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      events.forEach(pending -> out.println(TerminalEscaper.escape(formatEvent(pending))));
    } else if (events.isEmpty()) {
      out.println("No pending events.");
    } else {
      TablePrinter table = new TablePrinter("ARRIVED", "ORIGIN", "POST", "EVENT");
      for (var pending : events) {
        table.addRow(
            Instant.ofEpochMilli(pending.origin().arrivalMillis()),
            pending.origin().formatPosition(),
            pending.event().action().key(),
            TablePrinter.abbreviateText(formatEvent(pending)));
      }
      table.print(out);
      out.printf(Locale.ROOT, "%,d of %,d pending events.%n", events.size(), totalCount);
    }
  }

  private static String formatEvent(PendingEventReader.BufferedEvent pending) {
    return new String(EventJson.write(pending.event()), StandardCharsets.UTF_8);
  }
}
