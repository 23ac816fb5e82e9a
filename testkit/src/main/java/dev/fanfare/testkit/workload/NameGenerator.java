package dev.fanfare.testkit.workload;

import java.util.List;
import java.util.random.RandomGenerator;

/** Generates the names of one entity type. Many are edge cases for URLs, Redis keys or sorting. */
final class NameGenerator {
  /**
   * Shared by all entity types, to test that a user and a post with the same name do not collide.
   */
  private static final List<String> EDGE_CASE_NAMES =
      List.of(
          "a",
          "A",
          "a:b",
          "a:",
          ":",
          "{a}",
          "}{",
          "{}",
          "a/b",
          "/",
          ".",
          "..",
          "a.b",
          "%",
          "%2F",
          "a+b",
          "a b",
          " a ",
          "a?b=c&d",
          "#a",
          "a,b;c",
          "\"'\\",
          "*",
          "(a",
          "[a",
          "-",
          "+",
          "42",
          "042",
          "-1.5e3",
          "null",
          "likes",
          "series",
          "<b>",
          "张三",
          "Ёж",
          "سلام",
          // The same letter in NFC and NFD.
          "é",
          "e\u0301",
          // UTF-8 and UTF-16 sort these two in opposite orders.
          "Ｚ",
          "😀");

  private static final String MAX_LENGTH_NAME = "长".repeat(170) + "ab";

  private final String[] names;

  /**
   * Creates {@code count} names. The edge cases start at index {@code offset}, so that small
   * workloads cover all of them across seeds.
   */
  NameGenerator(String prefix, int count, long offset) {
    names = new String[count];
    for (int i = 0; i < count; i++) {
      String edgeCase = EDGE_CASE_NAMES.get(Math.floorMod(offset + i / 2, EDGE_CASE_NAMES.size()));
      names[i] =
          i % 2 == 1 ? prefix + i : i / 2 < EDGE_CASE_NAMES.size() ? edgeCase : edgeCase + "~" + i;
    }
    names[count - 1] = MAX_LENGTH_NAME;
  }

  int size() {
    return names.length;
  }

  String get(int index) {
    return names[Math.floorMod(index, names.length)];
  }

  String nextUniform(RandomGenerator random) {
    return get(random.nextInt(names.length));
  }

  /** Returns a name with a probability inversely proportional to its rank. */
  String nextZipf(RandomGenerator random) {
    return get(nextZipfIndex(random, names.length));
  }

  /** Returns an index below {@code count} from an approximate Zipf distribution. */
  static int nextZipfIndex(RandomGenerator random, int count) {
    return (int) StrictMath.pow(count + 1.0, random.nextDouble()) - 1;
  }
}
