package dev.fanfare.cli.run;

import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Delays the start of a service until {@code fanfare upgrade} has switched over. */
final class UpgradeWaiter {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  private UpgradeWaiter() {}

  /** Returns why a service cannot start on {@code log}, or empty if it needs no upgrade. */
  static Optional<String> findNotReadyReason(EventLog log) {
    return log.findFormatOneManifest()
        .map(
            manifest ->
                "the namespace %s has data format %d; run `fanfare upgrade`"
                    .formatted(log.getNamespace(), manifest.format()));
  }

  /** Returns true once {@code log} is upgraded, or false as soon as a stop is requested. */
  static boolean waitUntilUpgraded(ServiceRunner runner, EventLog log) {
    while (runner.sleepUnlessStopped(POLL_INTERVAL)) {
      try {
        if (log.findFormatOneManifest().isEmpty()) {
          return true;
        }
      } catch (Unusable e) {
        LoggerFactory.getLogger(UpgradeWaiter.class).warn("{}", e.getMessage());
      }
    }
    return false;
  }
}
