package dev.fanfare.query.routes;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;

/**
 * What one API server has rejected since it started. None of it is in the pipeline's totals.
 *
 * @param refused events that were rejected before publishing to Kafka, by code
 * @param failedWrites failed {@code POST /v1/events} requests, by status code. Excludes 422, whose
 *     events are in {@code refused}
 */
public record HttpRejectionCounts(
    Map<String, Long> refused, @JsonProperty("failed_writes") Map<String, Long> failedWrites) {}
