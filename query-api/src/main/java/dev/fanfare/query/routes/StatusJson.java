package dev.fanfare.query.routes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Replication;
import dev.fanfare.features.visibility.PendingErasures;
import dev.fanfare.store.ComponentFailure;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.StatusQuery;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds the JSON of {@code GET /v1/status} and {@code fanfare status --json}. */
public final class StatusJson {
  private StatusJson() {}

  public static ObjectNode of(StatusReport report) {
    StatusQuery.PipelineStatus status = report.pipeline();
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    putReadiness(json, status.failure());
    Generation generation = status.generation();
    if (generation != null) {
      ZoneId zone = generation.settings().getZone();
      json.put("zone", zone.getId()).put("today", LocalDate.now(zone).toString());
      json.put("generation", generation.id());
      ObjectNode settings = json.putObject("settings");
      generation
          .settings()
          .getValues()
          .forEach((name, value) -> settings.put(name.toString(), value));
    }
    Replication replication = status.replication();
    if (replication == null) {
      json.putNull("replication");
    } else {
      json.putObject("replication")
          .put("factor", replication.factor())
          .put("in_sync", replication.inSync());
    }
    PendingErasures erasures = report.erasures();
    json.putObject("erasures")
        .put("pending", erasures == null ? null : erasures.count())
        .put("oldest_seconds", erasures == null ? null : erasures.computeOldestAgeSeconds());
    putLagAndTotals(json, status.lag(), status.totals());
    if (generation == null) {
      return json.putNull("shards");
    }
    ArrayNode shards = json.putArray("shards");
    for (StatusQuery.ShardStatus shard : status.shards()) {
      Heartbeat heartbeat = shard.heartbeat();
      ObjectNode shardJson = shards.addObject().put("shard", shard.shard());
      putReadiness(shardJson, shard.findFailure());
      shardJson.put("processor", heartbeat == null ? null : heartbeat.processor());
      putLagAndTotals(shardJson, shard.findLag(), shard.totals());
    }
    return json;
  }

  private static void putReadiness(ObjectNode json, @Nullable ComponentFailure failure) {
    json.put("ready", failure == null)
        .put("failing", failure == null ? null : failure.component().toString())
        .put("reason", failure == null ? null : failure.reason());
  }

  /** Adds the objects {@code lag} and {@code totals}. Their fields are null if unknown. */
  private static void putLagAndTotals(
      ObjectNode json, Heartbeat.@Nullable Lag lag, @Nullable OutcomeTotals totals) {
    if (lag == null) {
      json.putObject("lag").putNull("events").putNull("seconds");
    } else {
      json.putObject("lag").put("events", lag.events()).put("seconds", lag.seconds());
    }
    ObjectNode totalsJson = json.putObject("totals");
    if (totals == null) {
      List.of("applied", "duplicates", "waiting", "rejected", "refused")
          .forEach(totalsJson::putNull);
      return;
    }
    ObjectNode rejectionCounts =
        totalsJson
            .put("applied", totals.applied())
            .put("duplicates", totals.duplicates())
            .put("waiting", totals.waiting())
            .put("rejected", totals.countRejected())
            .putObject("refused");
    new TreeMap<>(totals.refused())
        .forEach((code, count) -> rejectionCounts.put(code.toString(), count));
  }
}
