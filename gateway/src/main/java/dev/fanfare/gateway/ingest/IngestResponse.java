package dev.fanfare.gateway.ingest;

import dev.fanfare.store.status.RequestOutcomeReader.RejectionDetail;
import java.util.List;

/**
 * The response to {@code POST /v1/events}, which the API docs call a receipt.
 *
 * @param rejected sorted by index
 * @param posts the ids of the accepted posts
 * @param ignored the names of unused fields, which reveal misspellings
 */
public record IngestResponse(
    long accepted, List<RejectionDetail> rejected, List<String> posts, List<String> ignored) {}
