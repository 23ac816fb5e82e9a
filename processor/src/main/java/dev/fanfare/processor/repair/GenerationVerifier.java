package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.api.ResultCheck;
import dev.fanfare.processor.ProcessorSchema;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.KeySchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the values that differ between the stored generation and a recomputed one.
 *
 * <p>Under traffic, the two are never at the same log offsets, so a mismatch is only a candidate. A
 * candidate is cleared as soon as both values are equal. It is reported as a difference if neither
 * value changes during {@code RECHECK_ROUNDS} rounds, in each of which both generations catch up
 * with the log.
 */
public final class GenerationVerifier {
  private static final int RECHECK_ROUNDS = 16;
  private static final int CANDIDATE_BATCH_SIZE = 20_000;
  private static final int MAX_DIFFERENCES = 1000;
  private static final int RESULT_BATCH_SIZE = 32;
  private static final KeySchema SCHEMA = ProcessorSchema.REGISTRY.getSchema();
  private static final Pattern KEY_PATTERN =
      Pattern.compile("[^{]*\\{(\\d{1,3})}:([a-z-]+):(.*)", Pattern.DOTALL);

  public record ValueDifference(String description, String stored, String computed) {}

  /**
   * The result of a verification.
   *
   * @param keyCount the number of compared keys in the recomputed generation
   * @param unstable the descriptions of values that changed between rounds and were never equal
   * @param complete false if verification stopped at {@code MAX_DIFFERENCES}
   */
  public record VerificationResult(
      long keyCount, List<ValueDifference> differences, List<String> unstable, boolean complete) {}

  private final NamespaceStore store;
  private final Generation stored;
  private final Generation recomputed;
  private final Runnable catchUp;

  private final Map<ResultCheck, Map<Generation, Function<String, CompletableFuture<String>>>>
      digestReaders = new HashMap<>();
  private final Map<String, ValueProbe> candidates = new ConcurrentHashMap<>();
  private final Map<String, ValueDifference> differences = new TreeMap<>();
  private final Set<String> unstable = new HashSet<>();
  private long keyCount;

  /**
   * Creates a verifier.
   *
   * @param catchUp blocks until both generations have applied the log up to its end offsets at the
   *     time of the call
   */
  public GenerationVerifier(
      NamespaceStore store, Generation stored, Generation recomputed, Runnable catchUp) {
    this.store = store;
    this.stored = stored;
    this.recomputed = recomputed;
    this.catchUp = catchUp;
    for (ResultCheck check : ProcessorSchema.REGISTRY.getResultChecks()) {
      digestReaders.put(
          check,
          Map.of(
              stored,
              check.readerFactory().apply(createReader(stored)),
              recomputed,
              check.readerFactory().apply(createReader(recomputed))));
    }
  }

  private GenerationReader createReader(Generation generation) {
    return new GenerationReader(
        store.getConnection(),
        generation,
        ForkJoinPool.commonPool(),
        HeapBudget.ofMaxHeap().divide(2));
  }

  public VerificationResult verify() {
    catchUp.run();
    store.scanKeys(
        ShardKeys.getScanPattern(recomputed), page -> compareKeys(page, recomputed, stored));
    store.scanKeys(ShardKeys.getScanPattern(stored), page -> compareKeys(page, stored, recomputed));
    recheckCandidates();
    return new VerificationResult(
        keyCount,
        List.copyOf(differences.values()),
        unstable.stream().sorted().toList(),
        !hasReachedDifferenceLimit());
  }

  private boolean hasReachedDifferenceLimit() {
    return differences.size() >= MAX_DIFFERENCES;
  }

  private void compareKeys(List<byte[]> page, Generation scanned, Generation other) {
    if (hasReachedDifferenceLimit()) {
      return;
    }
    List<KeyDiff> keyDiffs = new ArrayList<>();
    for (byte[] key : page) {
      Matcher matcher = KEY_PATTERN.matcher(Codec.TEXT.decode(key));
      if (!matcher.matches() || KeySchema.RESERVED_NAMES.contains(matcher.group(2))) {
        continue;
      }
      KeyFamily family = SCHEMA.getFamily(matcher.group(2));
      if (SCHEMA.isDeterministic(family.name())) {
        keyDiffs.add(
            new KeyDiff(
                store.getConnection(),
                family,
                Integer.parseInt(matcher.group(1)),
                matcher.group(3)));
      }
    }
    Futures.invokeAll(
            keyDiffs.size(),
            i -> keyDiffs.get(i).findMismatches(scanned, other, this::addCandidate))
        .join();
    if (scanned.equals(recomputed)) {
      keyCount += keyDiffs.size();
      for (ResultCheck check : digestReaders.keySet()) {
        compareResults(
            check,
            keyDiffs.stream()
                .filter(diff -> diff.family().equals(check.family()))
                .map(KeyDiff::entityId)
                .toList());
      }
    }
    if (candidates.size() > CANDIDATE_BATCH_SIZE) {
      recheckCandidates();
    }
  }

  private void compareResults(ResultCheck check, List<String> entityIds) {
    for (int from = 0; from < entityIds.size(); from += RESULT_BATCH_SIZE) {
      List<ValueProbe> probes =
          entityIds.subList(from, Math.min(entityIds.size(), from + RESULT_BATCH_SIZE)).stream()
              .map(
                  entityId ->
                      new ValueProbe(
                          check.name() + " of " + Refusal.quote(entityId),
                          generation -> readDigest(check, entityId, generation)))
              .toList();
      runProbes(probes).stream()
          .filter(ProbeResult::differs)
          .forEach(result -> addCandidate(result.probe()));
    }
  }

  private CompletableFuture<String> readDigest(
      ResultCheck check, String entityId, Generation generation) {
    return Objects.requireNonNull(Objects.requireNonNull(digestReaders.get(check)).get(generation))
        .apply(entityId)
        // A value that was modified outside Fanfare may fail to decode.
        .exceptionally(failure -> "an error: " + Futures.unwrapCause(failure).getMessage());
  }

  private void addCandidate(ValueProbe probe) {
    candidates.put(probe.description(), probe);
  }

  private record ProbeResult(ValueProbe probe, String stored, String computed) {
    boolean differs() {
      return !stored.equals(computed);
    }
  }

  private List<ProbeResult> runProbes(List<ValueProbe> probes) {
    return Futures.invokeAll(
            probes.size(),
            i -> {
              ValueProbe probe = probes.get(i);
              return probe
                  .reader()
                  .apply(stored)
                  .thenCombine(
                      probe.reader().apply(recomputed), (a, b) -> new ProbeResult(probe, a, b));
            })
        .join();
  }

  private void recheckCandidates() {
    List<ValueProbe> all = List.copyOf(candidates.values());
    candidates.clear();
    for (int from = 0;
        from < all.size() && !hasReachedDifferenceLimit();
        from += CANDIDATE_BATCH_SIZE) {
      recheckCandidates(all.subList(from, Math.min(all.size(), from + CANDIDATE_BATCH_SIZE)));
    }
  }

  private void recheckCandidates(List<ValueProbe> probes) {
    Map<ValueProbe, Set<ProbeResult>> observedResults = new HashMap<>();
    probes.forEach(probe -> observedResults.put(probe, new HashSet<>()));
    for (int round = 0; round < RECHECK_ROUNDS && !observedResults.isEmpty(); round++) {
      catchUp.run();
      for (ProbeResult result : runProbes(List.copyOf(observedResults.keySet()))) {
        if (result.differs()) {
          Objects.requireNonNull(observedResults.get(result.probe())).add(result);
        } else {
          observedResults.remove(result.probe());
        }
      }
    }
    observedResults.forEach(
        (probe, results) -> {
          ProbeResult sample = results.iterator().next();
          if (results.size() == 1) {
            differences.put(
                probe.description(),
                new ValueDifference(probe.description(), sample.stored(), sample.computed()));
          } else {
            unstable.add(probe.description());
          }
        });
  }
}
