package dev.fanfare.cli.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.TablePrinter;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Replication;
import dev.fanfare.features.visibility.PendingErasures;
import dev.fanfare.query.routes.StatusJson;
import dev.fanfare.query.routes.StatusReport;
import dev.fanfare.redis.Redis;
import dev.fanfare.redis.RedisUnreachableException;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.StatusQuery;
import dev.fanfare.store.status.StatusQuery.PipelineStatus;
import dev.fanfare.store.status.StatusQuery.ShardStatus;
import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare status}. */
@Command(
    name = "status",
    description = "Show each shard's lag and totals. Exit status 1 means not ready.",
    footer = {"  fanfare status", "  fanfare status --json | jq .lag.events"})
public final class StatusCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print the response of GET /v1/status.")
  private boolean json;

  @Option(
      names = "--sizes",
      description = "Also show Redis and Kafka bytes by feature. Scans every key.")
  private boolean sizes;

  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    try (Redis redis = serverOptions.connectRedis();
        NamespaceStore store = new NamespaceStore(redis, serverOptions.getNamespace())) {
      StatusReport report = StatusReport.fetch(new StatusQuery(store)).join();
      SizesReport sizesReport =
          sizes
              ? SizesReport.measureSizes(store, serverOptions, spec.commandLine().getErr())
              : null;
      if (json) {
        printJson(report, sizesReport, out);
      } else {
        printStatus(report, out);
        if (sizesReport != null) {
          sizesReport.printTables(out);
        }
      }
      return report.pipeline().ready() ? ExitCode.OK : ExitCode.FAILED;
    } catch (RedisUnreachableException e) {
      if (json) {
        printJson(new StatusReport(StatusQuery.createUnknownStatus(e), null), null, out);
      }
      throw e;
    }
  }

  private static void printJson(
      StatusReport report, @Nullable SizesReport sizesReport, PrintWriter out) {
    ObjectNode statusJson = StatusJson.of(report);
    if (sizesReport != null) {
      statusJson.set("sizes", sizesReport.toJson());
    }
    out.println(TerminalEscaper.escape(statusJson.toString()));
  }

  private static void printStatus(StatusReport report, PrintWriter out) {
    PipelineStatus status = report.pipeline();
    out.println(
        TerminalEscaper.escape(status.ready() ? "Ready." : "Not ready: " + status.reason()));
    Generation generation = status.generation();
    OutcomeTotals totals = status.totals();
    if (generation == null || totals == null) {
      return;
    }
    TablePrinter table =
        new TablePrinter(
            "SHARD", "LAG", "SECONDS", "APPLIED", "DUPLICATES", "WAITING", "REJECTED", "PROCESSOR");
    for (ShardStatus shard : status.shards()) {
      addRow(table, shard.shard(), shard.findLag(), shard.totals(), describeProcessor(shard));
    }
    addRow(table, "all", status.lag(), totals, "");
    table.print(out);
    if (totals.countRejected() > 0) {
      out.println("Rejected: " + formatPairs(totals.refused()) + "; see `fanfare rejects list`");
    }
    PendingErasures erasures = report.erasures();
    if (erasures != null && erasures.count() > 0) {
      out.printf(
          "Pending erasures: %d, the oldest for %d seconds; run `fanfare compact`%n",
          erasures.count(), erasures.computeOldestAgeSeconds());
    }
    Replication replication = status.replication();
    out.println(
        "Replication: "
            + (replication == null
                ? "unknown"
                : "factor %d, in sync %d".formatted(replication.factor(), replication.inSync())));
    out.println("Settings: " + formatPairs(generation.settings().getValues()));
  }

  private static void addRow(
      TablePrinter table,
      Object shard,
      Heartbeat.@Nullable Lag lag,
      OutcomeTotals totals,
      String processor) {
    table.addRow(
        shard,
        lag == null ? "unknown" : lag.events(),
        lag == null ? "unknown" : Math.round(lag.seconds()),
        totals.applied(),
        totals.duplicates(),
        totals.waiting(),
        totals.countRejected(),
        processor);
  }

  private static String describeProcessor(ShardStatus shard) {
    Heartbeat heartbeat = shard.heartbeat();
    return shard.haltReason() != null
        ? "halted"
        : heartbeat == null ? "none" : heartbeat.processor();
  }

  private static String formatPairs(Map<?, ?> values) {
    return values.entrySet().stream()
        .map(pair -> pair.getKey() + " " + pair.getValue())
        .collect(Collectors.joining(", "));
  }
}
