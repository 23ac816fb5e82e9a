package dev.fanfare.cli.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanfare.cli.options.ServerOptions;
import dev.fanfare.cli.terminal.TablePrinter;
import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.processor.sizes.NamespaceSizes;
import dev.fanfare.processor.sizes.NamespaceSizes.FeatureSize;
import dev.fanfare.processor.sizes.NamespaceSizes.TopicSize;
import dev.fanfare.store.NamespaceStore;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code status --sizes}. The component names are its JSON fields.
 *
 * @param kafka null if it could not be measured
 */
record SizesReport(List<FeatureSize> redis, @Nullable List<TopicSize> kafka) {
  /** Measures both servers. A Kafka failure is printed to {@code err}. */
  static SizesReport measureSizes(
      NamespaceStore store, ServerOptions serverOptions, PrintWriter err) {
    NamespaceSizes sizes = new NamespaceSizes();
    List<FeatureSize> redis = sizes.measureRedis(store);
    try (EventLog log = serverOptions.openLog()) {
      return new SizesReport(redis, sizes.measureKafka(log));
    } catch (Unusable e) {
      err.println(
          TerminalEscaper.escape(
              "Kafka's sizes are unknown (they require Describe on the cluster): "
                  + e.getMessage()));
      return new SizesReport(redis, null);
    }
  }

  JsonNode toJson() {
    return new ObjectMapper().valueToTree(this);
  }

  void printTables(PrintWriter out) {
    TablePrinter redisTable = new TablePrinter("FEATURE", "REDIS BYTES", "KEYS");
    redis.forEach(size -> redisTable.addRow(size.feature(), size.bytes(), size.keys()));
    redisTable.addRow(
        "all",
        redis.stream().mapToLong(FeatureSize::bytes).sum(),
        redis.stream().mapToLong(FeatureSize::keys).sum());
    out.println();
    redisTable.print(out);
    if (kafka != null) {
      TablePrinter kafkaTable = new TablePrinter("TOPIC", "KAFKA BYTES", "FEATURES");
      kafka.forEach(
          size ->
              kafkaTable.addRow(size.topic(), size.bytes(), String.join(", ", size.features())));
      kafkaTable.addRow("all", kafka.stream().mapToLong(TopicSize::bytes).sum(), "");
      out.println();
      kafkaTable.print(out);
    }
  }
}
