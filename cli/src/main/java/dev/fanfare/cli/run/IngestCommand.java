package dev.fanfare.cli.run;

import dev.fanfare.cli.ingest.IngestDryRun;
import dev.fanfare.cli.ingest.IngestJob;
import dev.fanfare.cli.ingest.IngestService;
import dev.fanfare.cli.ingest.MappingFile;
import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.options.SettingOptions;
import dev.fanfare.cli.replay.mapping.MappingOptions;
import dev.fanfare.cli.replay.mapping.MappingRule;
import dev.fanfare.cli.terminal.ExitCode;
import dev.fanfare.events.Envelope;
import dev.fanfare.events.Settings;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare ingest}. */
@Command(
    name = "ingest",
    description =
        "Copy an existing Kafka topic into the namespace continuously, each record exactly once. Several share its partitions.",
    footer = {
      "  fanfare ingest --topic views --set type=click --map topic=page --dry-run",
      "  fanfare ingest --topic segment --mappings examples/ingest/segment.json",
      "  fanfare ingest --topic db.public.likes --envelope debezium --mappings examples/ingest/debezium-likes.json"
    })
public final class IngestCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      required = true,
      description = "The source topic.")
  private String topic = "";

  @Option(
      names = "--source-kafka",
      paramLabel = "HOST:PORT",
      description = "The source topic's brokers. Default: --kafka.")
  private @Nullable String sourceKafka;

  @Option(
      names = "--source-kafka-config",
      paramLabel = "FILE",
      description =
          "Kafka client properties for the source. With --source-kafka, --kafka-config does not apply to it.")
  private @Nullable Path sourceKafkaConfig;

  @Option(
      names = "--envelope",
      paramLabel = "NAME",
      description = "What wraps each record: ${COMPLETION-CANDIDATES}. Default: none.")
  private Envelope envelope = Envelope.NONE;

  @Option(
      names = "--mappings",
      paramLabel = "FILE",
      description =
          "A JSON array of rules with the keys where, map and set. Each matching rule yields an event.")
  private @Nullable Path mappings;

  @Mixin private MappingOptions mappingOptions;

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description =
          "Instances of one job share the topic and its offsets; a new job starts at the earliest. Default: default.")
  private String jobName = "default";

  @Option(
      names = "--dry-run",
      description = "Print the events of the topic's current records as JSON Lines, and exit.")
  private boolean dryRun;

  @Mixin private MonitoringOptions monitoringOptions;

  @Mixin private SessionTimeoutOption sessionTimeoutOption;
  @Mixin private ServerOptions serverOptions;
  @Mixin private SettingOptions settingOptions;

  @Override
  public Integer call() {
    Duration sessionTimeout = sessionTimeoutOption.toDuration();
    MappingRule flags = mappingOptions.toRule();
    List<MappingRule> rules =
        mappings == null ? List.of(flags) : MappingFile.readRules(mappings, flags);
    IngestJob job = new IngestJob(jobName, getSourceAccess(), topic, envelope, rules);
    if (dryRun) {
      long rejectedCount =
          new IngestDryRun(spec.commandLine().getOut(), spec.commandLine().getErr())
              .printEvents(job, new Settings(settingOptions.getProvidedSettings()).getZone());
      return rejectedCount == 0 ? ExitCode.OK : ExitCode.PARTIALLY_REJECTED;
    }
    ServiceRunner.run(runner -> startServices(runner, job, sessionTimeout));
    return ExitCode.OK;
  }

  private KafkaAccess getSourceAccess() {
    if (sourceKafka == null && sourceKafkaConfig == null) {
      return serverOptions.getKafkaAccess();
    }
    Map<String, String> properties =
        ServerOptions.loadKafkaProperties("--source-kafka-config", sourceKafkaConfig);
    String bootstrap = sourceKafka != null ? sourceKafka : properties.get("bootstrap.servers");
    return new KafkaAccess(
        bootstrap != null ? bootstrap : serverOptions.getKafkaAccess().bootstrap(), properties);
  }

  private void startServices(ServiceRunner runner, IngestJob job, Duration sessionTimeout) {
    MonitoringServer monitoring = runner.register(monitoringOptions.startServer());
    EventLog log = runner.register(serverOptions.openLog());
    Settings settings =
        log.ensureNamespace(settingOptions.getProvidedSettings()).active().settings();
    IngestService service = runner.register(new IngestService(job, log, settings, sessionTimeout));
    monitoring.setReadinessCheck(service::findNotReadyReason);
    monitoring.setScrapeSupplier(service::collectMetrics);
    service.startCopying(runner::fail);
    spec.commandLine()
        .getOut()
        .printf(
            "Fanfare is ingesting %s into the namespace %s; metrics are at %s%n",
            topic, log.getNamespace(), monitoringOptions.formatMetricsUrl(monitoring));
  }
}
