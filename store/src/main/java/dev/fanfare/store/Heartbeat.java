package dev.fanfare.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The status that a shard's owner writes every second. It has a TTL, so it expires when the owner
 * dies. The JSON field names are read by other processes.
 *
 * @param processor the name of the owner's process
 * @param commits the number of commits since this owner claimed the shard
 * @param commitSeconds the total duration of those commits
 * @param error why the shard is currently blocked; null if it is not. It starts with the name of
 *     the component that causes it, unless that is the processor
 */
public record Heartbeat(
    String processor,
    Lag lag,
    long commits,
    double commitSeconds,
    @JsonProperty("trouble") @Nullable String error) {

  /**
   * Returns {@code error} with the component that causes it, or null if the shard is not blocked.
   */
  public @Nullable ComponentFailure findFailure() {
    String message = error;
    if (message == null) {
      return null;
    }
    Component cause =
        Arrays.stream(Component.values())
            .filter(
                component ->
                    message.regionMatches(true, 0, component.name(), 0, component.name().length()))
            .findFirst()
            .orElse(Component.PROCESSOR);
    return new ComponentFailure(cause, message);
  }

  /** The number of unapplied records, and the age of the oldest. */
  public record Lag(long events, double seconds) {
    public static final Lag NONE = new Lag(0, 0);

    public Lag plus(Lag other) {
      return new Lag(events + other.events, Math.max(seconds, other.seconds));
    }
  }
}
