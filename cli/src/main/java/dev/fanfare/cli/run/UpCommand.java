package dev.fanfare.cli.run;

import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.options.SettingOptions;
import dev.fanfare.cli.repair.UpgradeCommand;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.embedded.DataDirectory;
import dev.fanfare.events.Namespace;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.SegmentRoller;
import dev.fanfare.processor.Processor;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.status.StatusQuery;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code fanfare up}. */
@Command(
    name = "up",
    description = {
      "Run everything: Kafka, Redis, a processor, the API and the dashboard.",
      "Kafka and Redis are embedded, each unless --kafka or --redis names one."
    },
    footer = {
      "  fanfare up --demo",
      "  fanfare up --data /var/lib/fanfare --zone Asia/Shanghai",
      "  fanfare up --kafka kafka:9092 --redis redis://redis:6379 --port 8000"
    })
public final class UpCommand implements Runnable {
  private static final Duration READY_POLL_INTERVAL = Duration.ofMillis(20);
  private static final int MAX_READY_POLLS = 1500;

  @Spec private CommandSpec spec;

  @Option(
      names = "--demo",
      description =
          "Send synthetic live traffic. It is isolated in the directory demo inside --data, or, with"
              + " --kafka or --redis, in a namespace that ends in -demo.")
  private boolean demo;

  @Mixin private ApiOptions apiOptions;
  @Mixin private EmbeddedOptions embeddedOptions;
  @Mixin private ServerOptions serverOptions;
  @Mixin private SettingOptions settingOptions;

  /** The addresses and paths of the started servers, printed after startup completes. */
  private final List<String> startupDetails = new ArrayList<>();

  private @Nullable DataDirectory dataDirectory;

  @Override
  public void run() {
    ServiceRunner.run(this::startServices);
  }

  private void startServices(ServiceRunner runner) {
    boolean embeddedKafka = serverOptions.findExternalKafka().isEmpty();
    boolean embeddedRedis = serverOptions.findExternalRedisUri().isEmpty();
    Namespace namespace =
        demo && !(embeddedKafka && embeddedRedis)
            ? new Namespace(serverOptions.getNamespace() + "-demo")
            : serverOptions.getNamespace();
    // Lock the data directory before checking ports, so that a second `up` reports the first one
    // instead of a port conflict.
    if (embeddedKafka || embeddedRedis) {
      getOrOpenDataDirectory(runner);
    }
    GatewayOptions options = apiOptions.toGatewayOptions();
    String redisUri = serverOptions.findExternalRedisUri().orElseGet(() -> startRedis(runner));
    // Load and connect the Redis client while the broker starts.
    var redisFuture = CompletableFuture.supplyAsync(() -> serverOptions.connectRedis(redisUri));
    KafkaAccess kafka = serverOptions.findExternalKafka().orElseGet(() -> startKafka(runner));
    Redis redis = runner.register(redisFuture.join());
    NamespaceStore store = runner.register(new NamespaceStore(redis, namespace));
    EventLog log = runner.register(serverOptions.openLog(kafka));
    if (log.findFormatOneManifest().isPresent()) {
      upgradeNamespace(new NamespaceClients(log, redis, store));
    }
    log.ensureNamespace(settingOptions.getProvidedSettings());
    if (embeddedKafka) {
      new SegmentRoller(log).restoreSegmentAge();
    }
    // The processor and the gateway share this JVM's heap.
    HeapBudget roleBudget = HeapBudget.ofMaxHeap().divide(2);
    // The data directory lock makes this the only `up` on the embedded broker. It can therefore use
    // static group membership, and does not wait for its previous session to expire after a crash.
    Processor.Options defaults = Processor.Options.DEFAULT.withHeapBudget(roleBudget);
    runner.register(
        Processor.start(log, store, embeddedKafka ? defaults.withInstanceId("up") : defaults));
    Gateway gateway = runner.register(Gateway.start(options, redis, namespace, log, roleBudget));
    DemoTrafficSender demoSender = demo ? runner.register(new DemoTrafficSender(log)) : null;
    if (!namespace.equals(Namespace.DEFAULT)) {
      startupDetails.add("Namespace " + namespace);
    }
    printStartupMessage(runner, store, apiOptions.formatUrl(gateway.port()));
    while (demoSender != null && runner.sleepUnlessStopped(DemoTrafficSender.SEND_INTERVAL)) {
      demoSender.sendLiveEvents();
    }
  }

  private void upgradeNamespace(NamespaceClients clients) {
    spec.commandLine().getOut().println("Upgrading the data that Fanfare 0.1 wrote.");
    try {
      UpgradeCommand.runUpgrade(clients, spec.commandLine());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private DataDirectory getOrOpenDataDirectory(ServiceRunner runner) {
    if (dataDirectory == null) {
      dataDirectory = runner.register(embeddedOptions.openDataDirectory(demo));
      startupDetails.add("Data   " + TerminalEscaper.escape(dataDirectory.getRoot().toString()));
    }
    return dataDirectory;
  }

  private String startRedis(ServiceRunner runner) {
    String uri = embeddedOptions.startRedis(runner, getOrOpenDataDirectory(runner));
    startupDetails.add("Redis  " + uri);
    return uri;
  }

  private KafkaAccess startKafka(ServiceRunner runner) {
    KafkaAccess kafka =
        serverOptions.getEmbeddedKafkaAccess(
            embeddedOptions.startKafka(runner, getOrOpenDataDirectory(runner)));
    startupDetails.add("Kafka  " + kafka);
    return kafka;
  }

  /**
   * Waits for readiness and prints the result. A pipeline that is not ready keeps running, because
   * the repair commands need its servers.
   */
  private void printStartupMessage(ServiceRunner runner, NamespaceStore store, String url) {
    PrintWriter out = spec.commandLine().getOut();
    StatusQuery query = new StatusQuery(store);
    for (int pollCount = 1; ; pollCount++) {
      StatusQuery.PipelineStatus status = query.fetchStatus().join();
      if (status.ready()) {
        out.println("Fanfare is ready at " + url);
        break;
      }
      if (pollCount == MAX_READY_POLLS
          || status.shards().stream().anyMatch(s -> s.haltReason() != null)) {
        out.println(
            TerminalEscaper.escape("Fanfare is at " + url + " but not ready: " + status.reason()));
        break;
      }
      if (!runner.sleepUnlessStopped(READY_POLL_INTERVAL)) {
        return;
      }
    }
    startupDetails.forEach(detail -> out.println("  " + detail));
    String curl = "  curl" + apiOptions.formatCurlFlags() + " '" + url;
    if (demo) {
      out.println(
          "This is a demo: its data, and all that you send it, is separate from your real data.");
    } else {
      out.println("Send an event:");
      out.println(
          curl
              + "/v1/events?wait=true' -d '{\"type\":\"post\",\"user\":\"ana\",\"title\":\"Hello\"}'");
    }
    out.println("Read the top posts:");
    out.println(curl + "/v1/posts?limit=3'");
    out.println("Ctrl-C stops it.");
  }
}
