package dev.fanfare.log;

import dev.fanfare.events.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a generation omits from the log. The component names are stored as JSON.
 *
 * @param filters the retractions, oldest first
 * @param drawSourceId the generation that readers used when the removals last changed, whose draws
 *     remain valid; null if they never changed, so that no draw is stored
 */
public record Removals(List<RetractionFilter> filters, @Nullable String drawSourceId) {
  public static final Removals NONE = new Removals(List.of(), null);

  /**
   * Returns true if a filter retracts {@code event}, which was first appended at {@code origin}.
   */
  public boolean isRetracted(Event event, RecordOrigin origin) {
    for (RetractionFilter filter : filters) {
      if (filter.matchesEvent(event, origin)) {
        return true;
      }
    }
    return false;
  }

  public Removals withFilters(List<RetractionFilter> newFilters) {
    return new Removals(List.copyOf(newFilters), drawSourceId);
  }
}
