package dev.fanfare.client.receipts;

import dev.fanfare.events.Code;
import java.util.List;

/**
 * The outcome of a request that sends events.
 *
 * @param accepted the number of accepted events, including duplicates
 * @param posts the ids of the accepted posts, in request order
 * @param ignored the names of the fields that the server ignored
 */
public record Receipt(
    long accepted, List<RejectedEvent> rejected, List<String> posts, List<String> ignored) {
  /** A rejection of the event at {@code index} in the request, from 0. */
  public record RejectedEvent(int index, Code code, String message) {}
}
