package dev.fanfare.bench.report;

import dev.fanfare.events.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Measurement series, in the order of their first values. */
public final class BenchmarkResults {
  private final String machine;
  private final List<MeasurementSeries> allSeries = new ArrayList<>();

  public BenchmarkResults(String machine) {
    this.machine = machine;
  }

  /** Reads those of {@code files} that exist. */
  public static BenchmarkResults readFiles(List<Path> files) throws IOException {
    BenchmarkResults results = new BenchmarkResults("");
    for (Path file : files) {
      if (Files.exists(file)) {
        results.allSeries.addAll(
            List.of(Json.read(Files.readAllBytes(file), MeasurementSeries[].class)));
      }
    }
    return results;
  }

  public void addValue(MeasurementSubject subject, BenchmarkMetric metric, double value) {
    if (findSeries(subject, metric).isEmpty()) {
      allSeries.add(new MeasurementSeries(subject, metric, new ArrayList<>(), machine));
    }
    findSeries(subject, metric).orElseThrow().values().add(value);
  }

  /** Replaces the subjects in {@code file} that were measured again, and keeps the others. */
  public void mergeInto(Path file) throws IOException {
    List<MeasurementSeries> merged = new ArrayList<>(allSeries);
    readFiles(List.of(file)).allSeries.stream()
        .filter(stored -> !listSubjects().contains(stored.subject()))
        .forEach(merged::add);
    Files.write(file, Json.write(merged));
  }

  Optional<MeasurementSeries> findSeries(MeasurementSubject subject, BenchmarkMetric metric) {
    return streamSeries(metric).filter(series -> series.subject().equals(subject)).findFirst();
  }

  Stream<MeasurementSeries> streamSeries(BenchmarkMetric metric) {
    return allSeries.stream().filter(series -> series.metric() == metric);
  }

  List<String> listMachines() {
    return allSeries.stream().map(MeasurementSeries::machine).distinct().toList();
  }

  /** Returns the subjects, with the contenders of one operation adjacent. */
  List<MeasurementSubject> listSubjects() {
    List<String> operations =
        allSeries.stream().map(series -> series.subject().operation()).toList();
    return allSeries.stream()
        .map(MeasurementSeries::subject)
        .distinct()
        .sorted(Comparator.comparingInt(subject -> operations.indexOf(subject.operation())))
        .toList();
  }
}
