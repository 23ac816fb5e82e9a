package dev.fanfare.cli.run;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.options.SettingOptions;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.log.EventLog;
import dev.fanfare.redis.Redis;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare serve}. */
@Command(
    name = "serve",
    description = "Run the HTTP API and the dashboard. Run as many as you need.",
    footer = {
      "  fanfare serve --kafka kafka:9092 --redis redis://redis:6379",
      "  FANFARE_WRITE_KEY=... fanfare serve --host 0.0.0.0 --public-reads --read-only"
    })
public final class ServeCommand implements Runnable {
  @Spec private CommandSpec spec;
  @Mixin private ApiOptions apiOptions;

  @Option(names = "--read-only", description = "Reject writes. Needs no Kafka.")
  private boolean readOnly;

  @Mixin private ServerOptions serverOptions;
  @Mixin private SettingOptions settingOptions;

  @Override
  public void run() {
    ServiceRunner.run(this::startServices);
  }

  private void startServices(ServiceRunner runner) {
    GatewayOptions options = apiOptions.toGatewayOptions();
    Redis redis = runner.register(serverOptions.connectRedis());
    EventLog log = readOnly ? null : runner.register(serverOptions.openLog());
    if (log != null) {
      if (!serveNotReadyUntilUpgraded(runner, options, log)) {
        return;
      }
      log.ensureNamespace(settingOptions.getProvidedSettings());
    }
    Gateway gateway =
        runner.register(Gateway.start(options, redis, serverOptions.getNamespace(), log));
    spec.commandLine()
        .getOut()
        .println("Fanfare is serving at " + apiOptions.formatUrl(gateway.port()));
  }

  /**
   * Rejects every request while {@code log} requires an upgrade, because 0.1 would reject an
   * accepted event of a newer type. Returns false if a stop was requested.
   */
  private boolean serveNotReadyUntilUpgraded(
      ServiceRunner runner, GatewayOptions options, EventLog log) {
    String reason = UpgradeWaiter.findNotReadyReason(log).orElse(null);
    if (reason == null) {
      return true;
    }
    try (Gateway gateway = Gateway.startNotReady(options, reason)) {
      spec.commandLine()
          .getOut()
          .println("Not ready at " + apiOptions.formatUrl(gateway.port()) + ": " + reason);
      return UpgradeWaiter.waitUntilUpgraded(runner, log);
    }
  }
}
