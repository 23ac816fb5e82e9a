package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.store.NamespaceStore;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.admin.MemberDescription;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a Kafka log and a Redis belong to one deployment. A view belongs to the log whose
 * manifests name its generation. A log belongs to the Redis whose view id is in the client ids of
 * its running processors.
 */
public final class ViewBinding {
  private static final String CLIENT_ID_PREFIX = "fanfare-view-";
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  /** The time that the group coordinator has to remove a member whose session has expired. */
  private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(2);

  private final EventLog log;
  private final NamespaceStore store;

  public ViewBinding(EventLog log, NamespaceStore store) {
    this.log = log;
    this.store = store;
  }

  /** Returns a unique Kafka client id for a consumer that writes to the view {@code viewId}. */
  static String createClientId(String viewId) {
    return CLIENT_ID_PREFIX
        + viewId
        + "-"
        + Integer.toHexString(ThreadLocalRandom.current().nextInt());
  }

  /** Returns true if {@code generation} was never active in the log. */
  public boolean isForeign(Generation generation) {
    return !log.listGenerationIds().contains(generation.id());
  }

  /** Returns the published generation. Throws {@link Unusable} if it is a view of another log. */
  public Optional<NamespaceStore.ActiveGeneration> fetchOwnGeneration() {
    Optional<NamespaceStore.ActiveGeneration> published = store.fetchPublishedGeneration().join();
    published.ifPresent(active -> checkGeneration(active.generation()));
    return published;
  }

  /** Throws {@link Unusable} if {@code generation} is a view of another log. */
  void checkGeneration(Generation generation) {
    if (isForeign(generation)) {
      throw new Unusable(
          ("Redis contains data for namespace %s from another Kafka log; check --kafka, --redis and --namespace."
                  + " To delete that data, run `fanfare rebuild --replace-view`")
              .formatted(log.getNamespace()));
    }
  }

  /**
   * Returns an error message if a processor of {@code generation} writes to a Redis other than the
   * one with {@code viewId}.
   *
   * @param instanceId the static member that the caller replaces; null if there is none
   */
  Optional<String> detectForeignProcessor(
      Generation generation, String viewId, @Nullable String instanceId) {
    return log.listConsumers(generation).stream()
        .filter(
            member ->
                instanceId == null || !member.groupInstanceId().equals(Optional.of(instanceId)))
        .filter(
            member ->
                member.clientId().startsWith(CLIENT_ID_PREFIX)
                    && !member.clientId().startsWith(CLIENT_ID_PREFIX + viewId))
        .findFirst()
        .map(this::describeForeignProcessor);
  }

  /**
   * Throws {@link Unusable} if a processor of {@code generation} writes to another Redis. First
   * waits for the session timeout of {@code options}, because a dead processor remains a member
   * that long.
   */
  public void checkProcessors(Generation generation, Processor.Options options)
      throws InterruptedException {
    long deadline = System.nanoTime() + options.sessionTimeout().plus(EXPIRY_MARGIN).toNanos();
    while (true) {
      Optional<String> error =
          detectForeignProcessor(generation, store.ensureViewId(null), options.instanceId());
      if (error.isEmpty()) {
        return;
      }
      if (System.nanoTime() - deadline > 0) {
        throw new Unusable(error.get());
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
  }

  /**
   * Throws {@link Unusable} if Redis has no view although 0.1's processors, which republish theirs
   * every second, are running. A static member is the previous {@code up} of the embedded broker.
   */
  public void checkFormatOneView(Generation generation) {
    if (fetchOwnGeneration().isEmpty()) {
      for (MemberDescription member : log.listConsumers(generation)) {
        if (member.groupInstanceId().isEmpty()) {
          throw new Unusable(describeForeignProcessor(member));
        }
      }
    }
  }

  private String describeForeignProcessor(MemberDescription member) {
    return "a processor at %s applies namespace %s to another Redis; pass the same --redis, use another --namespace, or stop that processor"
        .formatted(member.host(), log.getNamespace());
  }
}
