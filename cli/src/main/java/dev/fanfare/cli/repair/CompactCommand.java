package dev.fanfare.cli.repair;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.processor.CompactionCounts;
import dev.fanfare.processor.CompactionCounts.RecordDisposition;
import dev.fanfare.processor.repair.CompactOperation;
import dev.fanfare.processor.repair.NamespaceClients;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare compact}. */
@Command(
    name = "compact",
    description = {
      "Rewrite the log without retracted events, erased users, the text of deleted posts, and duplicates.",
      "Writers and readers continue. Safe to interrupt. Redis needs memory for two copies."
    },
    footer = {"  fanfare compact", "  fanfare compact --drop-expired"})
public final class CompactCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--drop-expired", description = "Also drop the clicks of expired board days.")
  private boolean dropExpired;

  @Option(
      names = "--accept-loss",
      description =
          "Continue if the log has lost records. Their events are removed from all results.")
  private boolean acceptLoss;

  @Mixin private ServerOptions serverOptions;

  @Override
  public Integer call() throws InterruptedException {
    try (NamespaceClients clients = serverOptions.openClients();
        var progressPrinter = new RecomputationProgressPrinter(spec.commandLine().getErr())) {
      var unused = clients.log().fetchManifest();
      boolean isEmbeddedKafka = EmbeddedKafka.CLUSTER_ID.equals(clients.log().fetchClusterId());
      var options =
          new CompactOperation.CompactionOptions(dropExpired, acceptLoss, isEmbeddedKafka);

      CompactOperation.CompactionResult result =
          new CompactOperation(clients, options, progressPrinter).compactLog();
      progressPrinter.clearLine();
      CompactionCounts counts = result.counts();
      spec.commandLine()
          .getOut()
          .printf(
              Locale.ROOT,
              "Compacted. Users erased: %,d. Records retained: %,d. Removed: %,d retracted, %,d of erased users, %,d of deleted posts, %,d duplicate, %,d expired, %,d invalid, %,d rejected by ingest.%n",
              result.erasedUserCount(),
              counts.getCount(RecordDisposition.RETAINED),
              counts.getCount(RecordDisposition.RETRACTED),
              counts.getCount(RecordDisposition.ERASED),
              counts.getCount(RecordDisposition.DELETED),
              counts.getCount(RecordDisposition.DUPLICATE),
              counts.getCount(RecordDisposition.EXPIRED),
              counts.getCount(RecordDisposition.INVALID),
              result.removedRejectionCount());
      spec.commandLine().getOut().flush();
      return ExitCode.OK;
    }
  }
}
