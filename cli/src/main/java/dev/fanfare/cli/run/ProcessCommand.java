package dev.fanfare.cli.run;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.options.SettingOptions;
import dev.fanfare.gateway.metrics.PipelineMetrics;
import dev.fanfare.log.EventLog;
import dev.fanfare.processor.Processor;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.status.StatusQuery;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code fanfare process}. */
@Command(
    name = "process",
    description = "Run a processor, which applies events to Redis. Several share the shards.",
    footer = {
      "  fanfare process --kafka kafka:9092 --redis redis://redis:6379",
      "  fanfare process --namespace shop --shards 32 --zone Asia/Shanghai"
    })
public final class ProcessCommand implements Runnable {

  @Spec private CommandSpec spec;

  @Mixin private MonitoringOptions monitoringOptions;

  @Mixin private SessionTimeoutOption sessionTimeoutOption;

  @Mixin private ServerOptions serverOptions;
  @Mixin private SettingOptions settingOptions;

  @Override
  public void run() {
    ServiceRunner.run(this::startServices);
  }

  private void startServices(ServiceRunner runner) {
    Processor.Options options =
        Processor.Options.DEFAULT.withSessionTimeout(sessionTimeoutOption.toDuration());
    Optional<MonitoringServer> monitoring =
        monitoringOptions.hasPort()
            ? Optional.of(runner.register(monitoringOptions.startServer()))
            : Optional.empty();
    Redis redis = runner.register(serverOptions.connectRedis());
    NamespaceStore store = runner.register(new NamespaceStore(redis, serverOptions.getNamespace()));
    monitoring.ifPresent(
        server ->
            server.setScrapeSupplier(
                () -> PipelineMetrics.fetchScrape(new StatusQuery(store)).join()));
    EventLog log = runner.register(serverOptions.openLog());
    Optional<String> notReadyReason = UpgradeWaiter.findNotReadyReason(log);
    if (notReadyReason.isPresent()) {
      monitoring.ifPresent(server -> server.setReadinessCheck(() -> notReadyReason));
      spec.commandLine().getOut().println("Not ready: " + notReadyReason.get());
      if (!UpgradeWaiter.waitUntilUpgraded(runner, log)) {
        return;
      }
    }
    log.ensureNamespace(settingOptions.getProvidedSettings());
    Processor processor = runner.register(Processor.start(log, store, options));
    monitoring.ifPresent(server -> server.setReadinessCheck(processor::findNotReadyReason));
    spec.commandLine()
        .getOut()
        .println(
            "Fanfare is processing the namespace "
                + log.getNamespace()
                + monitoring
                    .map(server -> "; metrics are at " + monitoringOptions.formatMetricsUrl(server))
                    .orElse(""));
  }
}
