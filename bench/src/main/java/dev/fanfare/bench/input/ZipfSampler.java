package dev.fanfare.bench.input;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Samples integers from 0, each with a weight of 1 / (value + 1). */
public final class ZipfSampler {
  private final double[] cumulativeWeights;

  public ZipfSampler(int valueCount) {
    cumulativeWeights = new double[valueCount];
    Arrays.setAll(
        cumulativeWeights,
        value -> (value == 0 ? 0 : cumulativeWeights[value - 1]) + 1.0 / (value + 1));
  }

  public int sample(SplittableRandom random) {
    int index =
        Arrays.binarySearch(
            cumulativeWeights, random.nextDouble(cumulativeWeights[cumulativeWeights.length - 1]));
    return index < 0 ? -index - 1 : index;
  }
}
