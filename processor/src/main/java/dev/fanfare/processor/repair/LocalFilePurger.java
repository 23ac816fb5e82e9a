package dev.fanfare.processor.repair;

import dev.fanfare.events.Unusable;
import dev.fanfare.log.SegmentRoller;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits until removed data has left the files of the embedded Kafka and of Redis. */
final class LocalFilePurger {
  private static final Logger LOG = LoggerFactory.getLogger(LocalFilePurger.class);
  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final long POLL_MILLIS = 50;

  private final NamespaceClients clients;

  LocalFilePurger(NamespaceClients clients) {
    this.clients = clients;
  }

  /** Rewrites each primary's append-only file, which has every command since its last rewrite. */
  void rewriteAppendOnlyFiles() throws InterruptedException {
    for (var primary : clients.store().getConnection().listPrimaries()) {
      Supplier<String> fetchInfo = () -> primary.info("persistence").toCompletableFuture().join();
      BooleanSupplier isIdle =
          () -> {
            String info = fetchInfo.get();
            return info.contains("aof_rewrite_in_progress:0")
                && info.contains("aof_rewrite_scheduled:0");
          };
      if (!fetchInfo.get().contains("aof_enabled:1")) {
        continue;
      }
      // A rewrite that is already running may have forked before the keys were deleted.
      waitUntil(isIdle, "Redis to finish rewriting its append-only file");
      try {
        primary.bgrewriteaof().toCompletableFuture().join();
      } catch (CompletionException e) {
        if (isIdle.getAsBoolean()) {
          LOG.warn(
              "Redis rejected BGREWRITEAOF, so its append-only file has the removed data until its next rewrite: {}",
              String.valueOf(e.getCause()));
          continue;
        }
      }
      waitUntil(isIdle, "Redis to rewrite its append-only file");
      if (!fetchInfo.get().contains("aof_last_bgrewrite_status:ok")) {
        throw new Unusable(
            "Redis failed to rewrite its append-only file; check its log and free disk space, then run compact again");
      }
    }
  }

  /** Closes the embedded broker's segments that have records below {@code endOffsets}. */
  void rollSegments(Map<TopicPartition, Long> endOffsets) throws InterruptedException {
    List<File> logDirectories = listLogDirectories();
    new SegmentRoller(clients.log())
        .rollSegments(
            endOffsets.keySet(),
            partition ->
                streamBaseOffsets(logDirectories, partition)
                    .anyMatch(
                        offset -> offset >= Objects.requireNonNull(endOffsets.get(partition))));
  }

  /**
   * Waits until the embedded broker has deleted the segments that start below {@code
   * minBaseOffsets}, and the directories of the namespace's deleted topics.
   */
  void awaitSegmentDeletion(Map<TopicPartition, Long> minBaseOffsets) throws InterruptedException {
    List<File> logDirectories = listLogDirectories();
    waitUntil(
        () ->
            logDirectories.stream().noneMatch(this::hasDeletedTopics)
                && minBaseOffsets.entrySet().stream()
                    .allMatch(
                        entry ->
                            streamBaseOffsets(logDirectories, entry.getKey())
                                .allMatch(offset -> offset >= entry.getValue())),
        "Kafka to delete the old segments in " + logDirectories);
  }

  private List<File> listLogDirectories() {
    var admin = clients.log().getAdmin();
    List<Integer> brokerIds =
        admin.describeCluster().nodes().toCompletionStage().toCompletableFuture().join().stream()
            .map(Node::id)
            .toList();
    return admin
        .describeLogDirs(brokerIds)
        .allDescriptions()
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .values()
        .stream()
        .flatMap(directories -> directories.keySet().stream())
        .map(File::new)
        .toList();
  }

  private boolean hasDeletedTopics(File logDirectory) {
    var liveTopics =
        clients
            .log()
            .getAdmin()
            .listTopics()
            .names()
            .toCompletionStage()
            .toCompletableFuture()
            .join();
    return listFileNames(logDirectory)
        .filter(name -> name.startsWith(clients.log().getNamespace() + "."))
        .anyMatch(
            name ->
                name.endsWith("-delete") || !liveTopics.contains(name.replaceFirst("-\\d+$", "")));
  }

  /** A segment's file is named after its base offset, and gains a suffix before it is deleted. */
  private static LongStream streamBaseOffsets(List<File> logDirectories, TopicPartition partition) {
    return logDirectories.stream()
        .flatMap(directory -> listFileNames(new File(directory, partition.toString())))
        .filter(name -> name.contains(".log"))
        .mapToLong(name -> Long.parseLong(name.substring(0, name.indexOf('.'))));
  }

  private static Stream<String> listFileNames(File directory) {
    String[] names = directory.list();
    return names == null ? Stream.empty() : Stream.of(names);
  }

  private static void waitUntil(BooleanSupplier condition, String description)
      throws InterruptedException {
    long deadlineNanos = System.nanoTime() + TIMEOUT.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw new Unusable(
            "the log is compacted, but the wait for %s timed out after %d s; run compact again"
                .formatted(description, TIMEOUT.toSeconds()));
      }
      Thread.sleep(POLL_MILLIS);
    }
  }
}
