package dev.fanfare.cli.replay;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.options.SettingOptions;
import dev.fanfare.cli.replay.input.InputFile;
import dev.fanfare.cli.replay.mapping.MappingOptions;
import dev.fanfare.cli.replay.mapping.RowMapper;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.cli.terminal.ProgressBar;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.EventLog;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import java.io.PrintWriter;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code fanfare replay}. */
@Command(
    name = "replay",
    description = {
      "Send the events in log files: JSON, CSV, TSV, database exports or access logs, compressed or not.",
      "Replaying a file again counts each row once. Exit status 3 means that some rows were rejected."
    },
    footer = {
      "  fanfare replay events.jsonl",
      "  fanfare replay log.csv --columns user,topic,action,time --where action=pv --set type=click",
      "  fanfare replay edges.txt.gz --columns user,target --set type=follow --set time=now",
      "  fanfare replay likes.csv --map time=Date --time-format dd/MM/yyyy --set type=like --dry-run",
      "  fanfare replay access.log.2.gz --format access-log --set type=click --map topic=path",
      "  tail -F app.log | fanfare replay - --source app.log"
    })
public final class ReplayCommand implements Callable<Integer> {
  /**
   * The TTL of outcomes in Redis. A shard that receives only the first rows must retain their
   * outcomes until the last row is applied.
   */
  private static final Duration OUTCOME_TTL = Duration.ofDays(1);

  private static final int MAX_REJECTIONS_PER_SHARD = 50;

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "A file, or - for standard input.")
  private List<String> files = new ArrayList<>();

  @Mixin private RowOptions rowOptions;
  @Mixin private MappingOptions mappingOptions;

  @Option(names = "--dry-run", description = "Print the events as JSON Lines. Needs no server.")
  private boolean dryRun;

  @Option(names = "--no-wait", description = "Exit once Kafka has the events. Needs no Redis.")
  private boolean noWait;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Fail if Kafka or the processors make no progress for this long. Default: 60.")
  private int timeoutSeconds = 60;

  @Mixin private ServerOptions serverOptions;
  @Mixin private SettingOptions settingOptions;

  private List<InputFile> inputs = List.of();

  @Override
  public Integer call() {
    if (timeoutSeconds < 1) {
      throw new IllegalArgumentException("--timeout must be 1 or more, not " + timeoutSeconds);
    }
    Duration timeout = Duration.ofSeconds(timeoutSeconds);
    inputs = files.stream().map(rowOptions::toInputFile).toList();
    ZoneId providedZone = new Settings(settingOptions.getProvidedSettings()).getZone();
    createReplayer(providedZone).validateInputs();
    if (dryRun) {
      return runReplay(
          providedZone, new DryRunSink(spec.commandLine().getOut()), (summary, progress) -> {});
    }
    return noWait ? sendWithoutWaiting(timeout) : sendAndWait(timeout);
  }

  private ZoneId ensureNamespaceZone(EventLog log) {
    return log.ensureNamespace(settingOptions.getProvidedSettings()).active().settings().getZone();
  }

  private int sendWithoutWaiting(Duration timeout) {
    try (EventLog log = serverOptions.openLog()) {
      ZoneId zone = ensureNamespaceZone(log);
      try (KafkaSink sink = new KafkaSink(log, null, timeout)) {
        return runReplay(zone, sink, (summary, progress) -> {});
      }
    }
  }

  private int sendAndWait(Duration timeout) {
    CorrelationHeader correlation =
        new CorrelationHeader(new SecureRandom().nextLong(), OUTCOME_TTL, MAX_REJECTIONS_PER_SHARD);
    // Loading the Redis client takes about as long as loading Kafka's, so the two overlap.
    CompletableFuture<Redis> redis = CompletableFuture.supplyAsync(serverOptions::connectRedis);
    try (EventLog log = serverOptions.openLog()) {
      ZoneId zone = ensureNamespaceZone(log);
      try (KafkaSink sink = new KafkaSink(log, correlation, timeout);
          NamespaceStore store = new NamespaceStore(redis.join(), log.getNamespace())) {
        OutcomePoller poller = new OutcomePoller(log, store, timeout);
        return runReplay(
            zone,
            sink,
            (summary, progress) ->
                summary.addReport(poller.awaitOutcomes(correlation.id(), progress)));
      }
    } finally {
      var unused = redis.thenAccept(Redis::close);
    }
  }

  /**
   * Replays the inputs to {@code sink} and returns the exit code. Prints the summary even if
   * reading or {@code afterSend} fails, because the preceding rows were sent.
   */
  private int runReplay(
      ZoneId zone, EventSink sink, BiConsumer<ReplaySummary, ProgressReporter> afterSend) {
    PrintWriter err = spec.commandLine().getErr();
    PrintWriter summaryWriter = dryRun ? err : spec.commandLine().getOut();
    boolean isSizeKnown = inputs.stream().noneMatch(InputFile::isPipe);
    long totalBytes = isSizeKnown ? inputs.stream().mapToLong(InputFile::sizeBytes).sum() : -1;
    ProgressReporter progress =
        new ProgressReporter(
            err, !dryRun && ProgressBar.hasTerminal(), totalBytes, System::nanoTime);
    ReplaySummary summary = new ReplaySummary(inputs, zone);
    RuntimeException failure = null;
    try {
      createReplayer(zone).replayInputs(sink, summary, progress);
    } catch (Unusable | IllegalArgumentException e) {
      failure = e;
    }
    progress.clearLine();
    sink.flush();
    try {
      if (failure != null) {
        throw failure;
      }
      afterSend.accept(summary, progress);
    } finally {
      progress.clearLine();
      if (failure == null || summary.getRowCount() > 0) {
        summary.print(summaryWriter, dryRun ? "would be sent" : "sent");
      }
    }
    return summary.hasRejections() ? ExitCode.PARTIALLY_REJECTED : ExitCode.OK;
  }

  private FileReplayer createReplayer(ZoneId zone) {
    return new FileReplayer(
        inputs,
        rowOptions.getCharset(),
        rowOptions.toReaderOptions(),
        new RowMapper(mappingOptions.toRule(), zone, rowOptions.isAsWritten()));
  }
}
