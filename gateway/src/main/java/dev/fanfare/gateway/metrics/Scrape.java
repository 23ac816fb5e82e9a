package dev.fanfare.gateway.metrics;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects the metrics of one scrape. Every name gets the prefix {@code fanfare_}. Not thread-safe.
 */
public final class Scrape {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private static final String PREFIX = "fanfare_";

  private final List<MetricSnapshot> snapshots = new ArrayList<>();

  public void addSnapshot(MetricSnapshot snapshot) {
    snapshots.add(snapshot);
  }

  public void addGauge(String name, String help, Number value) {
    addGauge(name, help, Map.of(Labels.EMPTY, value));
  }

  /** Adds a gauge with one sample for each value of {@code label}. */
  public void addGauge(String name, String help, String label, Map<?, ? extends Number> values) {
    addGauge(name, help, keyByLabels(label, values));
  }

  private void addGauge(String name, String help, Map<Labels, Number> samples) {
    var gauge = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    samples.forEach(
        (labels, value) ->
            gauge.dataPoint(
                GaugeSnapshot.GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    addSnapshot(gauge.build());
  }

  /** Adds the counter {@code <name>_total}. */
  public void addCounter(String name, String help, Number value) {
    addCounter(name, help, Map.of(Labels.EMPTY, value));
  }

  /** Adds the counter {@code <name>_total}, with one sample for each value of {@code label}. */
  public void addCounter(String name, String help, String label, Map<?, ? extends Number> values) {
    addCounter(name, help, keyByLabels(label, values));
  }

  private void addCounter(String name, String help, Map<Labels, Number> samples) {
    var counter = CounterSnapshot.builder().name(PREFIX + name).help(help);
    samples.forEach(
        (labels, value) ->
            counter.dataPoint(
                CounterSnapshot.CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    addSnapshot(counter.build());
  }

  private static Map<Labels, Number> keyByLabels(String label, Map<?, ? extends Number> values) {
    Map<Labels, Number> samples = new HashMap<>();
    values.forEach(
        (labelValue, value) -> samples.put(Labels.of(label, labelValue.toString()), value));
    return samples;
  }

  /** Returns the metrics in Prometheus's text format. */
  public byte[] toBytes() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, new MetricSnapshots(snapshots));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }
}
