package dev.fanfare.bench.baselines;

import java.util.List;

/** The entry point of a baseline's JVM. Arguments: its name, then a {@link BaselineConfig}. */
public final class BaselineMain {
  /** The line that a baseline prints once it has started. */
  public static final String STARTED_MESSAGE = "Baseline started";

  /** The system property with the HTTP port of the {@code bare} baseline. */
  public static final String HTTP_PORT_PROPERTY = "bare.port";

  private BaselineMain() {}

  public static void main(String[] arguments) {
    BaselineConfig config =
        BaselineConfig.fromArguments(List.of(arguments).subList(1, arguments.length));
    String url = config.storeUrl();
    switch (arguments[0]) {
      case "parse" -> BaselineConsumer.startThreads(config, () -> new ParseOnlySink(url));
      case "lua" -> BaselineConsumer.startThreads(config, () -> new PerEventLuaSink(url));
      case "batch-lua" -> BaselineConsumer.startThreads(config, () -> new BatchedLuaSink(url));
      case "postgres" -> BaselineConsumer.startThreads(config, () -> new PostgresSink(url));
      case "streams" -> KafkaStreamsBaseline.start(config);
      case "bare" -> {
        BaselineConsumer.startThreads(config, () -> new PerEventLuaSink(url));
        BareServer.start(config, Integer.getInteger(HTTP_PORT_PROPERTY));
      }
      default -> throw new IllegalArgumentException("unknown baseline " + arguments[0]);
    }
    System.out.println(STARTED_MESSAGE);
  }
}
